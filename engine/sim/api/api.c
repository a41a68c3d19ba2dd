// Puts the Lua API together: the modules written in C, then those in scripts/lib.
#include "script/program.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/body_shape.h"
#include "sim/game/run.h"

#include <assert.h>

extern const EmbeddedFile embedded_library[];

static const struct {
    const char *name;
    void (*push)(lua_State *lua);
} MODULES[] = {
    {"scene", bind_scene},   {"vec", vec_push_module},      {"color", color_push_module},
    {"geom", bind_geom},     {"random", bind_random},       {"kind", bind_kind},
    {"world", bind_world},   {"input", bind_input},         {"draw", bind_draw},
    {"camera", bind_camera}, {"storage", bind_storage},     {"assets", bind_assets},
    {"tweak", bind_tweak},   {"particles", bind_particles}, {"audio", bind_audio},
};

enum { CHOICE_LIMIT = 64 };

static const char *const LIBRARY_FILES[] = {"easing.lua", "timer.lua", "tween.lua"};

static int engine_require_play(lua_State *lua) {
    game_require_play(lua, luaL_checkstring(lua, 1));
    return 0;
}

// For the functions whose first argument is whether they mean the unscaled clock.
static double now_of(lua_State *lua) {
    const Game *game = game_of(lua);
    return lua_toboolean(lua, 1) ? game->unscaled_time.now : game->time.now;
}

static TimerQueue *queue_of(lua_State *lua) {
    Game *game = game_of(lua);
    return lua_toboolean(lua, 1) ? &game->unscaled_timers : &game->timers;
}

static int engine_clock(lua_State *lua) {
    lua_pushnumber(lua, now_of(lua));
    return 1;
}

static int engine_schedule(lua_State *lua) {
    TimerEntry entry = {luaL_checknumber(lua, 2), luaL_checkinteger(lua, 3)};
    if (!timer_queue_add(sim_of(lua)->heap, queue_of(lua), entry)) script_stop_for_memory(lua);
    lua_pushinteger(lua, queue_of(lua)->count);
    return 1;
}

static int engine_take_due(lua_State *lua) {
    int64_t ticket = 0;
    if (!timer_queue_take(queue_of(lua), now_of(lua), &ticket)) return 0;
    lua_pushinteger(lua, ticket);
    return 1;
}

static int engine_unschedule_all(lua_State *lua) {
    queue_of(lua)->count = 0;
    return 0;
}

static int engine_outdated_at(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTHREAD);
    if (!script_runs_old_code(lua, lua_tothread(lua, 1))) return 0;
    lua_pushinteger(lua, game_of(lua)->revision);
    return 1;
}

static int engine_type_name(lua_State *lua) {
    const ObjectType *type = object_type(lua, 1);
    lua_pushstring(lua, type ? type->name : luaL_typename(lua, 1));
    return 1;
}

static int engine_refuse(lua_State *lua) {
    check_fail_value(lua, 1, luaL_checkstring(lua, 2), luaL_checkstring(lua, 3));
}

static int engine_check_choice(lua_State *lua) {
    const char *names[CHOICE_LIMIT + 1] = {0};
    luaL_checktype(lua, 3, LUA_TTABLE);
    for (int i = 0; i < CHOICE_LIMIT && lua_rawgeti(lua, 3, i + 1) == LUA_TSTRING; i++) {
        names[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    check_choice(lua, 1, luaL_checkstring(lua, 2), names);
    return 0;
}

static int engine_check_flag(lua_State *lua) {
    const char *const names[] = {luaL_checkstring(lua, 2), NULL};
    lua_pushboolean(lua,
                    check_options(lua, 1, names) && check_option_boolean(lua, 1, names[0], false));
    return 1;
}

// Whether the key at 2 reaches that field of the value at 1, rather than one of the scene's own.
static bool reaches_field(lua_State *lua, const Field *field) {
    if (!field->since) return true;
    if (!lua_istable(lua, 1)) return field->since <= entity_api(lua, 1);

    lua_pushvalue(lua, 2);
    return lua_rawget(lua, 1) == LUA_TNIL;
}

static int engine_limits(lua_State *lua) {
    const Field *field = field_find(lua, 1, 2);
    if (!field || !reaches_field(lua, field)) return 0;
    if (field->type == FIELD_INTEGER)
        script_raise(lua, "%s is a whole number, so it cannot move smoothly", field->name);
    if (field->type != FIELD_NUMBER) return 0;

    const Shape *scaled = field == &BODY_FIELDS[FIELD_RADIUS] ? body_shape_find(lua, 1) : NULL;
    lua_pushnumber(lua, scaled ? shape_least_radius(scaled) : field->low);
    lua_pushnumber(lua, field->high);
    return 2;
}

static int engine_glide(lua_State *lua) {
    physics_set_gliding(world_of(lua), lua_toboolean(lua, 1));
    return 0;
}

// What the library's files get as their argument; see scripts/lib/engine.d.lua.
static void push_engine(lua_State *lua, int api) {
    static const luaL_Reg FUNCTIONS[] = {
        {"require_play", engine_require_play},
        {"clock", engine_clock},
        {"schedule", engine_schedule},
        {"take_due", engine_take_due},
        {"unschedule_all", engine_unschedule_all},
        {"outdated_at", engine_outdated_at},
        {"type_name", engine_type_name},
        {"refuse", engine_refuse},
        {"check_choice", engine_check_choice},
        {"check_flag", engine_check_flag},
        {"limits", engine_limits},
        {"glide", engine_glide},
        {0},
    };

    luaL_newlib(lua, FUNCTIONS);
    lua_pushvalue(lua, api);
    lua_setfield(lua, -2, "api");
    lua_pushnumber(lua, TIMER_SLACK);
    lua_setfield(lua, -2, "SLACK");
    slot_push(lua, SLOT_LIBRARY);
    lua_setfield(lua, -2, "library");
    object_push_members(lua, &BODY_TYPE);
    lua_setfield(lua, -2, "body_methods");
}

void api_push(lua_State *lua) {
    lua_newtable(lua);
    int api = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(MODULES); i++) {
        MODULES[i].push(lua);
        lua_setfield(lua, api, MODULES[i].name);
    }

    push_engine(lua, api);
    for (size_t i = 0; i < COUNT_OF(LIBRARY_FILES); i++) {
        const EmbeddedFile *file = embedded_find(embedded_library, LIBRARY_FILES[i]);
        assert(file);
        script_load_library(lua, file->name, file->data, file->size);
        lua_pushvalue(lua, api + 1);
        lua_call(lua, 1, 1);
        slot_set(lua, SLOT_LIBRARY, file->name);
    }
    lua_settop(lua, api);
}
