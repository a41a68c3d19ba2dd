#include "sim/reload/kind_tables.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"

enum { FOLLOWED_DEPTH = 4 };

static bool has_fields_only(lua_State *lua, int index) {
    if (!table_is_plain(lua, index)) return false;
    bool is_list = lua_rawgeti(lua, index, 1) != LUA_TNIL;
    lua_pop(lua, 1);
    return !is_list;
}

static bool are_alike(lua_State *lua, int a, int b) {
    Hasher hashers[2] = {0};
    script_fingerprint(lua, a, FOLLOWED_DEPTH, &hashers[0]);
    script_fingerprint(lua, b, FOLLOWED_DEPTH, &hashers[1]);
    return hashers[0].value == hashers[1].value;
}

// Pushes a copy of the defaults that a spawn copies.
static void push_defaults(lua_State *lua, int kind) {
    lua_newtable(lua);
    int defaults = lua_gettop(lua), fields = defaults + 2, key = defaults + 3;
    object_push_members(lua, &BODY_TYPE);
    kind_push_fields(lua, kind);
    for (lua_pushnil(lua); lua_next(lua, fields); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, defaults + 1) == LUA_TNUMBER || !table_is_plain(lua, key + 1)) continue;
        lua_copy(lua, key, -1);
        body_push_default_copy(lua, key + 1);
        lua_rawset(lua, defaults);
    }
    lua_settop(lua, defaults);
}

void kind_tables_remember(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    int record = lua_gettop(lua), kind = record + 2;
    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, record + 1); lua_rawset(lua, record)) {
        lua_copy(lua, kind, -1);
        push_defaults(lua, kind);
    }
    lua_pop(lua, 1);
    script_serial_rewind(lua, mark);
}

// The body's table, the old default and the new one are on top.
static void follow(lua_State *lua, int depth) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int after = lua_gettop(lua), own = after - 2, keys = after + 1, key = after + 2;
    for (int side = after - 1; side <= after; side++, lua_settop(lua, after)) {
        lua_Integer count = script_push_keys(lua, side);
        for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, i);
            for (int table = own; table <= after; table++) {
                lua_pushvalue(lua, key);
                lua_rawget(lua, table);
            }
            bool is_done = side == after && !lua_isnil(lua, key + 2);
            if (is_done || are_alike(lua, key + 2, key + 3)) continue;
            if (depth < FOLLOWED_DEPTH && table_is_plain(lua, key + 1) &&
                has_fields_only(lua, key + 2) && has_fields_only(lua, key + 3)) {
                follow(lua, depth + 1);
            } else if (are_alike(lua, key + 1, key + 2)) {
                lua_pushvalue(lua, key);
                body_push_default_copy(lua, key + 3);
                lua_rawset(lua, own);
            }
        }
    }
}

// Pushes the new defaults of each kind whose record differs, and returns whether any does.
static bool push_edited(lua_State *lua, int record) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    int edited = lua_gettop(lua), kind = edited + 1;
    bool any = false;
    for (lua_pushnil(lua); lua_next(lua, record); lua_settop(lua, kind)) {
        lua_pushvalue(lua, kind);
        push_defaults(lua, kind);
        if (are_alike(lua, kind + 1, kind + 3)) continue;
        lua_rawset(lua, edited);
        any = true;
    }
    script_serial_rewind(lua, mark);
    return any;
}

void kind_tables_follow(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    int record = lua_gettop(lua), edited = record + 1, body = record + 2, kind = record + 3;
    bool any_edited = push_edited(lua, record);
    for (uint32_t i = 0; any_edited && i < bodies->count; i++, lua_settop(lua, edited)) {
        if (!body_is_alive(bodies->ordered[i])) continue;
        bodies_push(lua, bodies->ordered[i]->id);
        lua_getiuservalue(lua, body, ENTITY_KIND);
        lua_pushvalue(lua, kind);
        if (lua_rawget(lua, edited) == LUA_TNIL) continue;
        if (lua_getiuservalue(lua, body, ENTITY_OWN) == LUA_TNIL) {
            lua_newtable(lua);
            lua_copy(lua, -1, -2);
            lua_setiuservalue(lua, body, ENTITY_OWN);
        }
        lua_pushvalue(lua, kind);
        lua_rawget(lua, record);
        lua_pushvalue(lua, kind + 1);
        follow(lua, 0);
    }
    lua_settop(lua, record - 1);
}
