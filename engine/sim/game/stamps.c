#include "sim/game/stamps.h"

#include "sim/game/game.h"

#include <string.h>

_Static_assert(ASPECT_SPIN + 1 == BODY_MOTION_NUMBERS, "the aspects begin with a BodyMotion");

static Stamp epoch_of(const Game *game) {
    return (Stamp)(game->tick / EPOCH_TICKS);
}

static void mark_all(BodyStamps *stamps, Stamp epoch) {
    for (int aspect = 0; aspect < ASPECT_COUNT; aspect++) stamps->of[aspect] = epoch;
}

static uint32_t at_most_stamped(uint32_t bodies) {
    return bodies < STAMPED_BODIES ? bodies : STAMPED_BODIES;
}

// If the heap refuses, the newest bodies go without.
static void fit_bodies(Sim *sim) {
    Stamps *stamps = &sim->game->stamps;
    uint32_t count = at_most_stamped(body_index_limit(sim->game->world));
    if (count <= stamps->body_capacity) return;

    uint32_t capacity = at_most_stamped(count + count / 4);
    BodyStamps *grown = heap_resize(
        sim->heap, stamps->bodies, stamps->body_capacity * sizeof *grown, capacity * sizeof *grown);
    if (!grown) return;

    for (uint32_t i = stamps->body_capacity; i < capacity; i++)
        mark_all(&grown[i], epoch_of(sim->game));
    stamps->bodies = grown;
    stamps->body_capacity = capacity;
}

static void mark_motion(BodyStamps *stamps, unsigned changes, Stamp epoch) {
    if (changes & BODY_MOTION_OTHER_BODY) {
        mark_all(stamps, epoch);
        return;
    }
    for (int number = 0; number < BODY_MOTION_NUMBERS; number++)
        stamps->of[number] = changes >> number & 1 ? epoch : stamps->of[number];
}

// Brings SeenMotion up to date, and with `marks`, stamps what differed.
static void see_motion(Sim *sim, bool marks) {
    enum { BATCH = 256 };
    const Game *game = sim->game;
    SeenMotion *seen = &sim->seen_motion;
    uint32_t limit = at_most_stamped(body_index_limit(game->world));
    while (seen->bodies.count < limit) *ARRAY_PUSH(seen->bodies) = (BodyMotion){0};
    seen->bodies.count = limit;
    seen->is_current = true;

    Stamp epoch = epoch_of(game);
    uint32_t marked = marks ? game->stamps.body_capacity : 0;
    for (uint32_t first = 0; first < limit; first += BATCH) {
        uint8_t changes[BATCH];
        uint32_t count = limit - first < BATCH ? limit - first : BATCH;
        body_update_motions(game->world, first, count, seen->bodies.items + first, changes);

        for (uint32_t i = 0; i < count && first + i < marked; i++)
            if (changes[i]) mark_motion(&game->stamps.bodies[first + i], changes[i], epoch);
    }
}

static void see_settings(Game *game) {
    Stamps *stamps = &game->stamps;
    uint64_t words[SETTING_WORDS];
    memcpy(words, &game->settings, sizeof words);
    for (int i = 0; i < SETTING_WORDS; i++)
        if (words[i] != stamps->seen_settings[i]) stamps->settings[i] = epoch_of(game);
    memcpy(stamps->seen_settings, words, sizeof words);

    uint64_t mouse[2];
    memcpy(mouse, &game->input.mouse, sizeof mouse);
    if (memcmp(mouse, stamps->seen_mouse, sizeof mouse) != 0) stamps->mouse = epoch_of(game);
    memcpy(stamps->seen_mouse, mouse, sizeof mouse);
}

void stamps_begin_tick(Sim *sim) {
    reads_set_epoch(sim->game->lua, epoch_of(sim->game));
    if (sim->options.keeps_stamps && !sim->seen_motion.is_current) see_motion(sim, false);
}

void stamps_end_tick(Sim *sim) {
    if (!sim->options.keeps_stamps) return;
    fit_bodies(sim);
    see_motion(sim, true);
    see_settings(sim->game);
}

bool stamps_want_body(const Sim *sim, BodyId body, BodyAspect aspect) {
    const Stamps *stamps = &sim->game->stamps;
    return body.index < stamps->body_capacity &&
           stamps->bodies[body.index].of[aspect] != epoch_of(sim->game);
}

void stamps_mark_body(Sim *sim, BodyId body, BodyAspect aspect) {
    if (stamps_want_body(sim, body, aspect))
        sim->game->stamps.bodies[body.index].of[aspect] = epoch_of(sim->game);
}

void stamps_mark_removed(Sim *sim, BodyAspect aspect) {
    sim->game->stamps.removed.of[aspect] = epoch_of(sim->game);
}

void stamps_mark_removal(Sim *sim, uint64_t serial) {
    sim->game->stamps.removals[serial % REMOVAL_STAMPS] = epoch_of(sim->game);
}

void stamps_note_body(lua_State *lua, BodyId body, BodyAspect aspect) {
    const Stamps *stamps = &game_of(lua)->stamps;
    if (body.index < stamps->body_capacity)
        reads_note_stamp(lua, stamps->bodies[body.index].of[aspect]);
    else
        reads_note_unknown(lua);
}

void stamps_note_removed(lua_State *lua, BodyAspect aspect) {
    reads_note_stamp(lua, game_of(lua)->stamps.removed.of[aspect]);
}

void stamps_note_removal(lua_State *lua, uint64_t serial) {
    reads_note_stamp(lua, game_of(lua)->stamps.removals[serial % REMOVAL_STAMPS]);
}

void stamps_note_setting(lua_State *lua, size_t offset, size_t size) {
    size_t last = (offset + size - 1) / sizeof(uint64_t);
    if (last >= SETTING_WORDS) {
        reads_note_unknown(lua);
        return;
    }
    for (size_t word = offset / sizeof(uint64_t); word <= last; word++)
        reads_note_stamp(lua, game_of(lua)->stamps.settings[word]);
}

void stamps_note_screen_size(lua_State *lua) {
    stamps_note_setting(lua, offsetof(Settings, config.width), sizeof(int));
    stamps_note_setting(lua, offsetof(Settings, config.height), sizeof(int));
}

void stamps_note_mouse(lua_State *lua) {
    reads_note_stamp(lua, game_of(lua)->stamps.mouse);
}

uint64_t stamps_ticks_since(const Sim *sim, Stamp age) {
    int64_t tick = sim->game->tick;
    int64_t epoch = tick / EPOCH_TICKS > age ? tick / EPOCH_TICKS - age : 0;
    int64_t last_tick = (epoch + 1) * EPOCH_TICKS - 1;
    return tick > last_tick ? (uint64_t)(tick - last_tick) : 0;
}
