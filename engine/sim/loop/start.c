// Starting a scene from an empty heap: at first, on a restart, and on a switch.
#include "script/program.h"
#include "sim/api/bindings.h"
#include "sim/entities/bodies.h"
#include "sim/entities/touches.h"
#include "sim/entities/typo_warnings.h"
#include "sim/game/run.h"
#include "sim/game/trace.h"
#include "sim/layout/build.h"
#include "sim/loop/loop.h"
#include "sim/value.h"

#include <stdio.h>
#include <string.h>

// The collector's pace. A level is built in one go, so its garbage is kept low, which is what sets
// the peak of memory. In play a cycle is spread over several ticks: Lua's own pace, and more so its
// generational mode, stall one tick for the whole of a large heap.
enum { STARTING_PAUSE = 120, STARTING_SPEED = 100, PLAYING_PAUSE = 172, PLAYING_SPEED = 16 };

// What outlives the heap when it is emptied.
typedef struct Start {
    char file[FILES_PATH_LIMIT + 1];
    char id[SIM_ID_LIMIT + 1];
    int64_t seed;
    uint32_t revision;
    uint64_t ticks;
    InputState input;
    Mixer mixer;
    const char *data_name; // which of SLOT_SCENE to pass on to init, or NULL
    Buffer data;           // encoded
    Buffer saved;          // SLOT_SAVED, as pairs of texts, each after its size
} Start;

static void append_text(Buffer *out, const char *text, size_t size) {
    buffer_append(out, &size, sizeof size);
    buffer_append(out, text, size);
}

// Pushes the text at *at, or false if it is empty, and moves past it.
static void push_text(lua_State *lua, const char **at) {
    size_t size = 0;
    memcpy(&size, *at, sizeof size);
    const char *text = *at + sizeof size;
    *at = text + size;

    if (size > 0)
        lua_pushlstring(lua, text, size);
    else
        lua_pushboolean(lua, false);
}

// Copies out of the old heap what the next scene inherits.
static int gather(lua_State *lua) {
    Start *start = lua_touserdata(lua, 1);
    trace_activity(lua, ACTIVITY_START);
    if (start->data_name && slot_get(lua, SLOT_SCENE, start->data_name) == LUA_TSTRING)
        buffer_append(&start->data, lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1));

    slot_push(lua, SLOT_SAVED);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        append_text(&start->saved, lua_tostring(lua, -2), (size_t)lua_rawlen(lua, -2));
        append_text(&start->saved, lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1));
    }
    return 0;
}

// Puts that into the new heap.
static void inherit(lua_State *lua, const Start *start) {
    const char *at = buffer_text(&start->saved);
    const char *end = at + start->saved.size;
    slot_push(lua, SLOT_SAVED);
    while (at < end) {
        push_text(lua, &at);
        push_text(lua, &at);
        lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);

    lua_pushlstring(lua, buffer_text(&start->data), start->data.size);
    slot_set(lua, SLOT_SCENE, "data");
}

static void push_data(lua_State *lua, const Buffer *data) {
    const char *at = data->data;
    if (data->size == 0 || !value_decode(lua, &at, at + data->size)) lua_pushnil(lua);
}

static int run_scene(lua_State *lua) {
    const Start *start = lua_touserdata(lua, 1);
    Game *game = game_of(lua);
    lua_gc(lua, LUA_GCINC, STARTING_PAUSE, STARTING_SPEED, 0);
    for (RegistrySlot slot = 0; slot < SLOT_COUNT; slot++) slot_reset(lua, slot);
    inherit(lua, start);

    api_push(lua);
    script_load(lua, lua_gettop(lua), game->file);
    game->declared = game->settings;
    game->layout.rng = game->rng;

    layout_build(lua);
    push_data(lua, &start->data);
    game_call_scene(lua, "init", 1);
    typo_warnings_check_globals(lua);
    touches_deliver(lua);

    game_apply_settings(game);
    lua_gc(lua, LUA_GCINC, PLAYING_PAUSE, PLAYING_SPEED, 0);
    return 0;
}

static bool fail_for_memory(Sim *sim) {
    sim->error = (ScriptError){.kind = SCRIPT_ERROR_MEMORY};
    snprintf(sim->error.message, sizeof sim->error.message,
             "the memory limit is too small to start a scene");
    return false;
}

static bool begin(Sim *sim, Start *start) {
    heap_reset(sim->heap);
    sim->seen_motion.is_current = false;
    Game *game = heap_alloc_zeroed(sim->heap, sizeof *game);
    *heap_root(sim->heap) = game;
    sim->game = game;
    if (!game) return fail_for_memory(sim);

    memcpy(game->file, start->file, sizeof game->file);
    game->seed = start->seed;
    game->revision = start->revision;
    game->ticks = start->ticks;
    game->input = start->input;
    game->mixer = start->mixer;
    game->defaults = settings_defaults(start->id);
    game->settings = game->defaults;

    game->world = physics_create(sim->heap, sim->workspace);
    game->lua = game->world ? script_boot(sim->script, &game->rng) : NULL;
    if (!game->lua) return fail_for_memory(sim);
    return game_run(sim, run_scene, start, game_load_seconds(sim));
}

// "folder-file", cut to fit. A hash stands for what is cut, so that long names stay apart.
static void name_save_data(const SimOptions *options, char id[SIM_ID_LIMIT + 1]) {
    const char *dot = strrchr(options->main, '.');
    size_t stem = dot ? (size_t)(dot - options->main) : strlen(options->main);
    Buffer name = {0};
    buffer_printf(&name, "%s-%.*s", options->name, (int)stem, options->main);

    if (name.size <= SIM_ID_LIMIT)
        memcpy(id, name.data, name.size + 1);
    else
        snprintf(id, SIM_ID_LIMIT + 1, "%.*s-%08x", SIM_ID_LIMIT - 9, name.data,
                 (unsigned)hash_of(name.data, name.size));
    buffer_free(&name);
}

bool start_scene(Sim *sim, uint32_t revision) {
    Start start = {.seed = sim->options.seed, .revision = revision};
    snprintf(start.file, sizeof start.file, "%s", sim->options.main);
    name_save_data(&sim->options, start.id);
    return begin(sim, &start);
}

// Starts `file` in an empty heap, with what it inherits from the scene that is running.
static bool carry_over(Sim *sim, uint32_t revision, const char *file, const char *data_name) {
    Game *game = sim->game;
    // Short enough to read off the screen and type after --seed.
    int64_t seed = rng_integer(&game->rng, 0, 999999999);
    Start start = {.seed = seed,
                   .revision = revision,
                   .ticks = game->ticks,
                   .input = game->input,
                   .mixer = game->mixer,
                   .data_name = data_name};
    snprintf(start.file, sizeof start.file, "%s", file);
    mixer_hand_over(&start.mixer);

    // A scene that is switched to shares the save data of the one before, unless it names its own.
    bool same_scene = strcmp(file, game->file) == 0;
    const Settings *settings = same_scene ? &game->defaults : &game->settings;
    memcpy(start.id, settings->config.id, sizeof start.id);

    bool started = game_run(sim, gather, &start, 0) && begin(sim, &start);
    buffer_free(&start.data);
    buffer_free(&start.saved);
    return started;
}

bool start_again(Sim *sim, uint32_t revision, const char *file) {
    mixer_stop_all(&sim->game->mixer, 0);
    if (file) return carry_over(sim, revision, file, NULL);

    // The same scene gets the data that it was last started with.
    return carry_over(sim, revision, sim->game->file, "data");
}

bool start_next_scene(Sim *sim) {
    const Game *game = sim->game;
    return !game->next_file[0] || carry_over(sim, game->revision, game->next_file, "next_data");
}
