#include "sim/frame/particles.h"

#include "sim/game/notes.h"

// Rounding must not make a lifetime of one second last a tick longer.
#define TIME_SLACK 1e-6
// The last share of its life, over which a particle fades.
#define FADING 0.6F

void particles_add(lua_State *lua, const Puff *puff, int sprite) {
    Game *game = game_of(lua);
    Particles *particles = &game->particles;
    if (puff->count == 0) return;

    if (particles->puffs == PUFF_LIMIT || puff->count > PARTICLE_LIMIT - particles->count) {
        if (!particles->warned)
            game_warn(lua, "some particles are left out: at most %d can be alive, from %d calls",
                      PARTICLE_LIMIT, PUFF_LIMIT);
        particles->warned = true;
        return;
    }

    slot_push(lua, SLOT_PARTICLES);
    Puff *added = lua_newuserdatauv(lua, sizeof *added, 1);
    *added = *puff;
    if (sprite) {
        added->sprite = sprite_push(lua, sprite, "sprite");
        lua_setiuservalue(lua, -2, 1);
    }

    Hasher hasher = {(uint64_t)game->seed};
    hash_integer(&hasher, particles->puffs_made++);
    added->seed = hasher.value;
    added->born = game->time.now;

    lua_rawseti(lua, -2, particles->puffs + 1);
    lua_pop(lua, 1);
    particles->puffs++;
    particles->count += puff->count;
}

void particles_clear(lua_State *lua) {
    slot_reset(lua, SLOT_PARTICLES);
    game_of(lua)->particles.puffs = game_of(lua)->particles.count = 0;
}

// The list is on top of the stack. `index` counts from 0.
static const Puff *puff_at(lua_State *lua, uint32_t index) {
    lua_rawgeti(lua, -1, (lua_Integer)index + 1);
    const Puff *puff = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return puff;
}

static float age_of(const Game *game, const Puff *puff) {
    return (float)(game->time.now - puff->born + TIME_SLACK);
}

void particles_end_tick(lua_State *lua) {
    Game *game = game_of(lua);
    Particles *particles = &game->particles;
    particles->streams = 0;

    // The survivors move up the list, in order, and then its tail is cleared.
    uint32_t kept = 0;
    slot_push(lua, SLOT_PARTICLES);
    for (uint32_t i = 0; i < particles->puffs; i++) {
        const Puff *puff = puff_at(lua, i);
        if (age_of(game, puff) >= puff->style.lifetime.high) {
            particles->count -= puff->count;
        } else if (kept++ < i) {
            lua_rawgeti(lua, -1, (lua_Integer)i + 1);
            lua_rawseti(lua, -2, kept);
        }
    }

    for (; particles->puffs > kept; particles->puffs--) {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, particles->puffs);
    }
    lua_pop(lua, 1);
}

// Four random numbers of 16 bits, by SplitMix64. Each particle has two such sets.
static uint64_t dice_of(const Puff *puff, uint32_t particle, unsigned set) {
    uint64_t bits = puff->seed + (2 * (uint64_t)particle + set) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

enum { DIE_LIFETIME, DIE_HEADING, DIE_SPEED, DIE_RADIUS };
enum { DIE_X, DIE_Y, DIE_SPIN, DIE_COLOR };

// From 0 up to 1.
static float roll(uint64_t dice, int die) {
    return (float)(uint16_t)(dice >> 16 * die) / 65536;
}

static float within(Range range, float share) {
    return range.low + (range.high - range.low) * share;
}

uint32_t particles_alive(lua_State *lua) {
    const Game *game = game_of(lua);
    uint32_t alive = 0;
    slot_push(lua, SLOT_PARTICLES);
    for (uint32_t i = 0; i < game->particles.puffs; i++) {
        const Puff *puff = puff_at(lua, i);
        float age = age_of(game, puff);
        for (uint32_t n = 0; n < puff->count; n++)
            alive += age < within(puff->style.lifetime, roll(dice_of(puff, n, 0), DIE_LIFETIME));
    }
    lua_pop(lua, 1);
    return alive;
}

// Under damping k, a particle that sets out at v with gravity g has moved v * coast + g * fall, and
// its velocity is v * kept + g * coast.
typedef struct Flight {
    double seconds, kept, coast, fall;
} Flight;

static Flight flight_after(double seconds, double damping) {
    double lost = damping * seconds;

    // With next to no damping the formulas below divide by almost zero; this is their limit.
    if (lost < 1e-4) return (Flight){seconds, 1, seconds, seconds * seconds / 2};
    double kept = exp(-lost);
    double coast = (1 - kept) / damping;
    return (Flight){seconds, kept, coast, (seconds - coast) / damping};
}

// `lead` is the part of a tick by which this particle is older than its puff.
static Vec2 fly(const Flight *flight, Vec2 start, Vec2 velocity, Vec2 gravity, double lead) {
    start = vec2_add_scaled(start, velocity, flight->coast + flight->kept * lead);
    return vec2_add_scaled(start, gravity, flight->fall + flight->coast * lead);
}

static Vec2 direction_of(float angle) {
    return (Vec2){cosf(angle), sinf(angle)};
}

static Vec2 start_of(const Puff *puff, uint64_t dice) {
    const ParticleStyle *style = &puff->style;
    float x = roll(dice, DIE_X);
    float y = roll(dice, DIE_Y);
    if (style->scatter > 0)
        return vec2_add_scaled(puff->origin, direction_of(x * (float)MATHS_TAU),
                               style->scatter * sqrtf(y));
    return (Vec2){puff->origin.x + style->area.x * (x - 0.5F),
                  puff->origin.y + style->area.y * (y - 0.5F)};
}

static Color color_of(const ParticleStyle *style, float life, uint64_t dice) {
    Color color = style->colors[0];
    if (style->is_palette) {
        color = style->colors[(int)(roll(dice, DIE_COLOR) * (float)style->color_count)];
    } else if (style->color_count > 1) {
        float place = life * (float)(style->color_count - 1);
        int stop = place < (float)(style->color_count - 2) ? (int)place : style->color_count - 2;
        color = color_mix(style->colors[stop], style->colors[stop + 1], place - (float)stop);
    }

    if (style->fade && life > 1 - FADING) color.a = (uint8_t)((float)color.a * (1 - life) / FADING);
    return color;
}

static void draw_puff(Sim *sim, const Puff *puff) {
    const ParticleStyle *style = &puff->style;
    double seconds = sim->game->time.now - puff->born;
    Flight now = flight_after(seconds, style->damping);
    Flight before = flight_after(fmax(seconds - sim->game->time.step, 0), style->damping);
    float age = age_of(sim->game, puff);
    DrawSprite sprite = puff->sprite ? sprite_show(sim, puff->sprite, seconds) : (DrawSprite){0};
    bool turns = style->spin.low != 0 || style->spin.high != 0;

    for (uint32_t i = 0; i < puff->count; i++) {
        uint64_t dice = dice_of(puff, i, 0);
        uint64_t more = dice_of(puff, i, 1);
        float lifetime = within(style->lifetime, roll(dice, DIE_LIFETIME));
        if (age >= lifetime) continue;

        double turn = (double)i / puff->count;
        double lead = puff->window * (1 - turn);
        float life = age / lifetime;
        float heading = style->angle + style->spread * (roll(dice, DIE_HEADING) - 0.5F);
        Vec2 velocity = vec2_add_scaled(style->velocity, direction_of(heading),
                                        within(style->speed, roll(dice, DIE_SPEED)));
        Vec2 start = vec2_add_scaled(start_of(puff, more), puff->path, turn);
        float spin = within(style->spin, roll(more, DIE_SPIN));
        float facing = turns ? heading : 0;

        DrawBody body = {
            .pos = fly(&now, start, velocity, style->gravity, lead),
            .previous = fly(&before, start, velocity, style->gravity, lead),
            .angle = facing + spin * (float)now.seconds,
            .previous_angle = facing + spin * (float)before.seconds,
            .radius = within(style->radius, roll(dice, DIE_RADIUS)) *
                      within((Range){1, style->grow}, life),
            .color = color_of(style, life, more),
            .look = style->look,
        };
        draw_body(sim->canvas, &body, puff->sprite ? &sprite : NULL);
    }
}

// Like is drawn with like, so that interleaved streams share draw calls, and light lies over smoke.
static unsigned pass_of(const Puff *puff) {
    unsigned blend = puff->style.blend == DRAW_BLEND_MULTIPLY ? 0 : 1 + (unsigned)puff->style.blend;
    return 3 * blend + (puff->sprite ? 2 : puff->style.look == DRAW_LOOK_SQUARE);
}

void particles_draw(lua_State *lua) {
    Sim *sim = sim_of(lua);
    uint32_t count = sim->game->particles.puffs;

    // A bit for each pass that has anything to draw.
    unsigned passes = 0;
    slot_push(lua, SLOT_PARTICLES);
    for (uint32_t i = 0; i < count; i++) passes |= 1U << pass_of(puff_at(lua, i));

    for (unsigned pass = 0; passes >> pass; pass++) {
        for (uint32_t i = 0; (passes >> pass & 1) && i < count; i++) {
            const Puff *puff = puff_at(lua, i);
            if (pass_of(puff) != pass) continue;
            draw_plane(sim->canvas, puff->style.plane);
            sim->canvas->pen.z = puff->style.z;
            sim->canvas->pen.blend = puff->style.blend;
            draw_puff(sim, puff);
        }
    }
    lua_pop(lua, 1);
}
