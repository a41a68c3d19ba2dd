// The puffs are userdata in the list at SLOT_PARTICLES, oldest first. No particle is stored: its
// random numbers are hashed from its puff's seed and its index whenever they are needed.
#include "sim/frame/particles.h"

#include "sim/game/notes.h"

// Rounding must not make a lifetime of one second last a tick longer.
#define TIME_SLACK 1e-6
// The last fraction of its life, over which a particle fades.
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

    // The seed is hashed, so that particles take none of the game's random numbers.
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
            continue;
        }

        if (kept < i) {
            lua_rawgeti(lua, -1, (lua_Integer)i + 1);
            lua_rawseti(lua, -2, (lua_Integer)kept + 1);
        }
        kept++;
    }

    for (; particles->puffs > kept; particles->puffs--) {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, particles->puffs);
    }
    lua_pop(lua, 1);
}

// A particle has two words of random bits, each cut into four numbers of 16 bits.
enum { MOTION_WORD, EXTRA_WORD };
enum { RANDOM_LIFETIME, RANDOM_HEADING, RANDOM_SPEED, RANDOM_RADIUS }; // in MOTION_WORD
enum { RANDOM_X, RANDOM_Y, RANDOM_SPIN, RANDOM_COLOR };                // in EXTRA_WORD

// By SplitMix64, which can give any output of its sequence directly.
static uint64_t random_word(const Puff *puff, uint32_t particle, unsigned word) {
    uint64_t bits = puff->seed + (2 * (uint64_t)particle + word) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

// From 0 up to 1.
static float random_fraction(uint64_t word, int which) {
    return (float)(uint16_t)(word >> (16 * which)) / 65536;
}

static float within(Range range, float fraction) {
    return range.low + (range.high - range.low) * fraction;
}

static float random_in(Range range, uint64_t word, int which) {
    return within(range, random_fraction(word, which));
}

uint32_t particles_alive(lua_State *lua) {
    const Game *game = game_of(lua);
    uint32_t alive = 0;
    slot_push(lua, SLOT_PARTICLES);
    for (uint32_t i = 0; i < game->particles.puffs; i++) {
        const Puff *puff = puff_at(lua, i);
        float age = age_of(game, puff);
        for (uint32_t n = 0; n < puff->count; n++) {
            uint64_t motion = random_word(puff, n, MOTION_WORD);
            if (age < random_in(puff->style.lifetime, motion, RANDOM_LIFETIME)) alive++;
        }
    }
    lua_pop(lua, 1);
    return alive;
}

// The solution of dv/dt = g - k v, for gravity g and damping k. After t seconds, a particle that
// set out at v has the velocity v * kept + g * coast, and has moved v * coast + g * fall, where
//
//     kept = exp(-k t),    coast = (1 - kept) / k,    fall = (t - coast) / k.
typedef struct Flight {
    double seconds, kept, coast, fall;
} Flight;

static Flight flight_after(double seconds, double damping) {
    double lost = damping * seconds;

    // With next to no damping the formulas below divide by almost zero; this is their limit.
    if (lost < 1e-4) {
        double fall = seconds * seconds / 2;
        return (Flight){.seconds = seconds, .kept = 1, .coast = seconds, .fall = fall};
    }

    Flight flight = {.seconds = seconds, .kept = exp(-lost)};
    flight.coast = (1 - flight.kept) / damping;
    flight.fall = (seconds - flight.coast) / damping;
    return flight;
}

// A particle's position. It is `lead` seconds older than its puff, which is under a tick, so it is
// moved on by its velocity times that.
static Vec2 fly(const Flight *flight, Vec2 start, Vec2 velocity, Vec2 gravity, double lead) {
    start = vec2_add_scaled(start, velocity, flight->coast + flight->kept * lead);
    return vec2_add_scaled(start, gravity, flight->fall + flight->coast * lead);
}

static Vec2 direction_of(float angle) {
    return (Vec2){cosf(angle), sinf(angle)};
}

static Vec2 start_of(const Puff *puff, uint64_t extra) {
    const ParticleStyle *style = &puff->style;
    float x = random_fraction(extra, RANDOM_X);
    float y = random_fraction(extra, RANDOM_Y);

    // The square root spreads them evenly over the disc's area.
    if (style->scatter > 0)
        return vec2_add_scaled(puff->origin, direction_of(x * (float)MATHS_TAU),
                               style->scatter * sqrtf(y));
    return (Vec2){puff->origin.x + style->area.x * (x - 0.5F),
                  puff->origin.y + style->area.y * (y - 0.5F)};
}

// `life` runs from 0 at birth to 1.
static Color color_of(const ParticleStyle *style, float life, uint64_t extra) {
    int count = style->color_count;
    Color color = style->colors[0];

    if (style->is_palette) {
        float choice = random_fraction(extra, RANDOM_COLOR) * (float)count;
        color = style->colors[(int)choice];
    } else if (count > 1) {
        // The colours are the evenly spaced stops of a gradient.
        float place = life * (float)(count - 1);
        int stop = place < (float)(count - 2) ? (int)place : count - 2;
        color = color_mix(style->colors[stop], style->colors[stop + 1], place - (float)stop);
    }

    if (style->fade && life > 1 - FADING) color.a = (uint8_t)((float)color.a * (1 - life) / FADING);
    return color;
}

static void draw_puff(Sim *sim, const Puff *puff) {
    const ParticleStyle *style = &puff->style;
    double seconds = sim->game->time.now - puff->born;
    float age = age_of(sim->game, puff);
    DrawSprite sprite = puff->sprite ? sprite_show(sim, puff->sprite, seconds) : (DrawSprite){0};
    bool spins = style->spin.low != 0 || style->spin.high != 0;

    // The renderer interpolates from where each was a tick ago.
    Flight now = flight_after(seconds, style->damping);
    Flight before = flight_after(fmax(seconds - sim->game->time.step, 0), style->damping);

    for (uint32_t i = 0; i < puff->count; i++) {
        uint64_t motion = random_word(puff, i, MOTION_WORD);
        uint64_t extra = random_word(puff, i, EXTRA_WORD);
        float lifetime = random_in(style->lifetime, motion, RANDOM_LIFETIME);
        if (age >= lifetime) continue;

        // A stream's particles are born one after another, along their source's path.
        double birth = (double)i / puff->count;
        double lead = puff->window * (1 - birth);
        Vec2 start = vec2_add_scaled(start_of(puff, extra), puff->path, birth);

        float aside = random_fraction(motion, RANDOM_HEADING) - 0.5F;
        float heading = style->angle + style->spread * aside;
        float speed = random_in(style->speed, motion, RANDOM_SPEED);
        Vec2 velocity = vec2_add_scaled(style->velocity, direction_of(heading), speed);

        float life = age / lifetime;
        float spin = random_in(style->spin, extra, RANDOM_SPIN);
        float facing = spins ? heading : 0;
        float first_radius = random_in(style->radius, motion, RANDOM_RADIUS);
        float growth = within((Range){1, style->grow}, life);

        DrawBody body = {
            .pos = fly(&now, start, velocity, style->gravity, lead),
            .previous = fly(&before, start, velocity, style->gravity, lead),
            .angle = facing + spin * (float)now.seconds,
            .previous_angle = facing + spin * (float)before.seconds,
            .radius = first_radius * growth,
            .color = color_of(style, life, extra),
            .look = style->look,
        };
        draw_body(sim->list, &body, puff->sprite ? &sprite : NULL);
    }
}

// Puffs are drawn in passes, by blend mode and then by shape. Interleaved streams then share draw
// calls, and additive light lies over smoke.
static unsigned pass_of(const Puff *puff) {
    enum { ROUND, SQUARE, SPRITE, SHAPE_COUNT };
    static const unsigned BLEND_ORDER[] = {
        [DRAW_BLEND_MULTIPLY] = 0,
        [DRAW_BLEND_ALPHA] = 1,
        [DRAW_BLEND_ADD] = 2,
    };

    unsigned shape = puff->style.look == DRAW_LOOK_SQUARE ? SQUARE : ROUND;
    if (puff->sprite) shape = SPRITE;
    return SHAPE_COUNT * BLEND_ORDER[puff->style.blend] + shape;
}

void particles_draw(lua_State *lua) {
    Sim *sim = sim_of(lua);
    uint32_t count = sim->game->particles.puffs;

    // A bit for each pass that has anything to draw.
    unsigned passes = 0;
    slot_push(lua, SLOT_PARTICLES);
    for (uint32_t i = 0; i < count; i++) passes |= 1U << pass_of(puff_at(lua, i));

    for (unsigned pass = 0; passes >> pass; pass++) {
        if (!(passes & (1U << pass))) continue;

        for (uint32_t i = 0; i < count; i++) {
            const Puff *puff = puff_at(lua, i);
            if (pass_of(puff) != pass) continue;
            draw_plane(sim->list, puff->style.plane);
            sim->list->pen.z = puff->style.z;
            sim->list->pen.blend = puff->style.blend;
            draw_puff(sim, puff);
        }
    }
    lua_pop(lua, 1);
}
