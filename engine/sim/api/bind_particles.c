// particles: bursts and streams, their presets and their options.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_fields.h"
#include "sim/frame/particles.h"
#include "sim/frame/picture.h"
#include "sim/game/run.h"

#define ALL_ROUND ((float)MATHS_TAU)
#define UP ((float)(-MATHS_PI / 2))
// The cone of particles that are given an angle, and no spread of their own or from their preset.
#define AIMED_SPREAD 0.6F
#define LONGEST_LIFE 600.0
#define GOLDEN_RATIO 0.6180339887498949

typedef struct Preset {
    double count, rate;
    ParticleStyle style;
} Preset;

static const char *const PRESET_NAMES[] = {"sparks", "explosion", "fire", "smoke",
                                           "dust",   "confetti",  NULL};

// clang-format off
static const Preset PLAIN = {24, 60, {
    .radius = {2, 5}, .speed = {60, 260}, .lifetime = {0.35F, 0.7F}, .spread = ALL_ROUND,
    .damping = 4, .colors = {{255, 255, 255, 255}}, .color_count = 1}};

static const Preset PRESETS[] = {
    {30, 90, { // sparks
        .radius = {1.5F, 3}, .speed = {80, 460}, .lifetime = {0.25F, 0.65F}, .spread = ALL_ROUND,
        .damping = 3.5F, .gravity = {0, 260}, .grow = 0.3F, .fade = true, .blend = DRAW_BLEND_ADD,
        .colors = {{255, 250, 220, 255}, {255, 200, 70, 255}, {255, 100, 30, 255}}, .color_count = 3}},
    {90, 200, { // explosion
        .radius = {10, 28}, .speed = {20, 520}, .lifetime = {0.3F, 0.8F}, .spread = ALL_ROUND,
        .damping = 6, .grow = 0.7F, .fade = true, .look = DRAW_LOOK_SOFT, .blend = DRAW_BLEND_ADD,
        .colors = {{255, 215, 130, 170}, {255, 120, 30, 150}, {220, 55, 15, 150}, {90, 25, 25, 150}},
        .color_count = 4}},
    {30, 90, { // fire
        .radius = {11, 20}, .speed = {30, 90}, .lifetime = {0.4F, 0.85F}, .angle = UP, .spread = 0.7F,
        .gravity = {0, -110}, .scatter = 9, .grow = 0.3F, .fade = true, .look = DRAW_LOOK_SOFT,
        .blend = DRAW_BLEND_ADD,
        .colors = {{255, 140, 40, 85}, {255, 85, 15, 140}, {190, 35, 20, 150}}, .color_count = 3}},
    {14, 24, { // smoke
        .radius = {10, 17}, .speed = {25, 60}, .lifetime = {1.2F, 2.4F}, .angle = UP, .spread = 0.9F,
        .damping = 0.6F, .gravity = {0, -25}, .scatter = 6, .grow = 3, .fade = true,
        .look = DRAW_LOOK_SOFT, .colors = {{160, 160, 170, 90}, {110, 110, 125, 60}}, .color_count = 2}},
    {10, 30, { // dust
        .radius = {3, 7}, .speed = {25, 110}, .lifetime = {0.25F, 0.55F}, .angle = UP, .spread = 3.1F,
        .damping = 5, .scatter = 4, .grow = 0.4F, .fade = true,
        .colors = {{215, 205, 190, 190}}, .color_count = 1}},
    {90, 50, { // confetti
        .radius = {3, 5}, .speed = {200, 760}, .lifetime = {1.3F, 2.4F}, .spin = {-10, 10}, .angle = UP,
        .spread = 1.7F, .damping = 2.6F, .gravity = {0, 380}, .grow = 1, .fade = true,
        .look = DRAW_LOOK_SQUARE, .is_palette = true, .color_count = 6,
        .colors = {{92, 200, 255, 255}, {255, 122, 112, 255}, {255, 209, 102, 255}, {95, 224, 168, 255},
                   {183, 148, 255, 255}, {255, 140, 200, 255}}}},
};
// clang-format on

// Each take_ function reads from the table at `options`, and leaves its target alone if the option
// is absent. Some leave values on the stack, for which check_request makes room.

static void take_range(lua_State *lua, int options, const char *name, double least, double most,
                       Range *range) {
    if (!check_option(lua, options, name)) return;

    if (lua_type(lua, -1) == LUA_TNUMBER) {
        range->low = range->high = (float)check_range(lua, -1, name, least, most);
    } else if (lua_istable(lua, -1) && lua_rawlen(lua, -1) == 2) {
        lua_rawgeti(lua, -1, 1);
        lua_rawgeti(lua, -2, 2);
        double first = check_range(lua, -2, name, least, most);
        double second = check_range(lua, -1, name, least, most);
        *range = (Range){(float)fmin(first, second), (float)fmax(first, second)};
        lua_pop(lua, 2);
    } else {
        check_fail_value(lua, -1, name, "a number or { min, max }");
    }
    lua_pop(lua, 1);
}

static void take_number(lua_State *lua, int options, const char *name, double least, double most,
                        float *number) {
    *number = (float)check_option_range(lua, options, name, least, most, *number);
}

static bool take_colors(lua_State *lua, int options, const char *name, ParticleStyle *style) {
    if (!check_option(lua, options, name)) return false;
    lua_Unsigned count = lua_istable(lua, -1) ? lua_rawlen(lua, -1) : 1;
    if (count < 1 || count > PARTICLE_COLOR_LIMIT)
        script_raise(lua, "%s must list from 1 to %d colors", name, PARTICLE_COLOR_LIMIT);

    for (lua_Unsigned i = 0; i < count; i++) {
        if (lua_istable(lua, -1))
            lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        else
            lua_pushvalue(lua, -1);
        style->colors[i] = color_check(lua, -1, name);
        lua_pop(lua, 1);
    }
    style->color_count = (uint8_t)count;
    return true;
}

static void take_motion(lua_State *lua, int options, ParticleStyle *style) {
    take_range(lua, options, "speed", -CHECK_LIMIT, CHECK_LIMIT, &style->speed);
    take_range(lua, options, "spin", -1e4, 1e4, &style->spin);
    take_range(lua, options, "lifetime", 0, LONGEST_LIFE, &style->lifetime);
    take_number(lua, options, "damping", 0, 1e4, &style->damping);

    if (check_option(lua, options, "angle")) {
        style->angle = (float)fmod(check_number(lua, -1, "angle"), MATHS_TAU);
        if (style->spread == ALL_ROUND) style->spread = AIMED_SPREAD;
    }
    take_number(lua, options, "spread", 0, 7, &style->spread);

    if (check_option(lua, options, "vel")) style->velocity = vec_check(lua, -1, "vel");
    if (check_option(lua, options, "gravity")) style->gravity = vec_check(lua, -1, "gravity");

    // The area is a rectangle's size, or a disc's radius.
    if (check_option(lua, options, "area")) {
        bool is_rectangle = object_test(lua, -1, &VEC_TYPE) != NULL;
        style->scatter = is_rectangle ? 0 : (float)check_size(lua, -1, "area");
        if (is_rectangle) style->area = vec_check(lua, -1, "area");
    }
}

// Returns the stack index of the sprite, or 0.
static int take_looks(lua_State *lua, int options, ParticleStyle *style) {
    static const char *const SHAPES[] = {"circle", "soft", "square", NULL};

    take_range(lua, options, "radius", 0, 1e6, &style->radius);
    take_number(lua, options, "grow", 0, 1e3, &style->grow);
    if (take_colors(lua, options, "color", style)) style->is_palette = false;
    if (take_colors(lua, options, "palette", style)) style->is_palette = true;
    style->fade = check_option_boolean(lua, options, "fade", style->fade);
    style->z = check_option_range(lua, options, "z", -CHECK_LIMIT, CHECK_LIMIT, 0);

    if (check_option(lua, options, "shape"))
        style->look = (DrawLook)check_choice(lua, -1, "shape", SHAPES);
    if (check_option(lua, options, "blend")) style->blend = picture_check_blend(lua, -1);
    style->plane =
        check_option(lua, options, "plane") ? picture_check_plane(lua, -1) : DRAW_PLANE_BODIES;

    if (!check_option(lua, options, "sprite")) return 0;
    (void)sprite_check(lua, -1, "sprite");
    return lua_gettop(lua);
}

typedef struct Request {
    Puff puff;
    Vec2 source_velocity;
    double count, rate;
    int sprite; // a stack index, or 0
} Request;

// The arguments: a place or a body, then a preset's name or options or both.
static Request check_request(lua_State *lua) {
    static const char *const OPTIONS[] = {
        "count", "rate",   "color", "palette", "radius",  "speed", "lifetime", "spin",
        "angle", "spread", "vel",   "gravity", "damping", "area",  "grow",     "fade",
        "shape", "sprite", "blend", "plane",   "z",       NULL};

    game_require_play(lua, "make particles");
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);

    Request request = {0};
    int index = 1;
    const BodyObject *body = object_test(lua, index, &BODY_TYPE);
    if (body) {
        BodyDef def = body_record(game_of(lua), body).def;
        request.puff.origin = def.position;
        request.source_velocity = def.velocity;
        index++;
    } else {
        request.puff.origin = vec_check_position(lua, &index, "the position");
    }

    lua_settop(lua, index + 1);
    const Preset *preset = &PLAIN;
    if (lua_type(lua, index) == LUA_TSTRING)
        preset = &PRESETS[check_choice(lua, index, "preset", PRESET_NAMES)];

    // The options follow the preset, or a nil in its place, or else take its place.
    int options = preset != &PLAIN || lua_isnil(lua, index) ? index + 1 : index;
    check_options(lua, options, OPTIONS);

    request.puff.style = preset->style;
    request.count = check_option_range(lua, options, "count", 0, PARTICLE_LIMIT, preset->count);
    request.rate = check_option_range(lua, options, "rate", 0, PARTICLE_LIMIT, preset->rate);
    take_motion(lua, options, &request.puff.style);
    request.sprite = take_looks(lua, options, &request.puff.style);
    return request;
}

static int particles_burst(lua_State *lua) {
    Request request = check_request(lua);
    request.puff.count = (uint32_t)request.count;
    particles_add(lua, &request.puff, request.sprite);
    return 0;
}

static int particles_emit(lua_State *lua) {
    Request request = check_request(lua);
    Game *game = game_of(lua);

    // By time t a stream has made floor(rate * t + phase) particles, so it needs no state.
    // Multiples of the golden ratio give the streams phases far apart, so slow ones do not puff in
    // step.
    game->particles.streams++;
    double phase = game->particles.streams * GOLDEN_RATIO;
    double step = game->time.step;
    double made_by_now = floor(request.rate * game->time.now + phase);
    double made_before = floor(request.rate * (game->time.now - step) + phase);
    double due = made_by_now - made_before;
    request.puff.count = (uint32_t)maths_clamp(due, 0, PARTICLE_LIMIT);
    request.puff.window = step;
    request.puff.path = vec2_scale(request.source_velocity, step);
    particles_add(lua, &request.puff, request.sprite);
    return 0;
}

static int particles_count(lua_State *lua) {
    lua_pushinteger(lua, sim_of(lua)->top_level_depth > 0 ? 0 : particles_alive(lua));
    return 1;
}

static int particles_remove_all(lua_State *lua) {
    game_require_play(lua, "clear the particles");
    particles_clear(lua);
    return 0;
}

void bind_particles(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"burst", particles_burst},
        {"emit", particles_emit},
        {"count", particles_count},
        {"clear", particles_remove_all},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
}
