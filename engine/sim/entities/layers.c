#include "sim/entities/layers.h"

#include "sim/bind/check.h"
#include "sim/entities/bodies.h"

int layer_find(lua_State *lua, int index, const char *what) {
    if (!lua_toboolean(lua, index)) return 0;
    int layer = slot_get(lua, SLOT_LAYERS, check_string(lua, index, what)) == LUA_TNIL
                    ? -1
                    : (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return layer;
}

int layer_check(lua_State *lua, int index, const char *what) {
    int layer = layer_find(lua, index, what);
    if (layer >= 0) return layer;

    Bodies *bodies = &game_of(lua)->bodies;
    if (bodies->layer_count == PHYSICS_LAYERS - 1)
        script_raise(lua, "a world is limited to %d layers", PHYSICS_LAYERS - 1);

    const char *name = lua_tostring(lua, index);
    lua_pushinteger(lua, ++bodies->layer_count);
    slot_set(lua, SLOT_LAYERS, name);
    return bodies->layer_count;
}

void layer_forget_after(lua_State *lua, int count) {
    Bodies *bodies = &game_of(lua)->bodies;
    if (bodies->layer_count == count) return;
    bodies->layer_count = count;

    slot_push(lua, SLOT_LAYERS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_tointeger(lua, -1) <= count) continue;
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, -5);
    }
    lua_pop(lua, 1);
}

void layer_ignore(lua_State *lua, int index, BodyId body) {
    index = lua_absindex(lua, index);
    bool is_list = lua_istable(lua, index);
    lua_Unsigned count = is_list ? lua_rawlen(lua, index) : (lua_Unsigned)lua_toboolean(lua, index);
    if (count > PHYSICS_MAX_IGNORED)
        script_raise(lua, "ignores is limited to %d entries; give them a layer",
                     PHYSICS_MAX_IGNORED);
    if (kind_test(lua, index))
        script_raise(lua, "ignores takes layers, not kinds: give the kind a layer, and name that");

    uint64_t layers = 0;
    BodyId others[PHYSICS_MAX_IGNORED];
    size_t other_count = 0;
    for (lua_Unsigned i = 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(lua, index, (lua_Integer)i);
        else
            lua_pushvalue(lua, index);

        const BodyObject *other = object_test(lua, -1, &BODY_TYPE);
        if (lua_type(lua, -1) == LUA_TSTRING)
            layers |= UINT64_C(1) << layer_check(lua, -1, "a layer");
        else if (!other)
            check_fail_value(lua, -1, "each of ignores", "a layer's name or a body");
        else if (body_is_alive(other))
            others[other_count++] = other->id;
        lua_pop(lua, 1);
    }

    if (body.generation && !body_set_ignored(world_of(lua), body, layers, others, other_count))
        script_stop_for_memory(lua);
}
