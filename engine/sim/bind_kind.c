// kind: a table of defaults and methods that spawns a body when it is called.
#include "sim/bindings.h"
#include "sim/bodies.h"
#include "sim/check.h"

// Its address is the registry key of the kinds' metatable.
static const char KIND_METATABLE = 0;

bool kind_test(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return false;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    bool is_kind = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_kind;
}

static int kind_spawn(lua_State *lua) {
    bool has_fields = !lua_isnoneornil(lua, 2);
    if (has_fields) check_table(lua, 2, "the body's fields");
    body_spawn(lua, has_fields ? 2 : 0, 1);
    return 1;
}

// The defaults are copied, so one table, or another kind, can be the start of several.
static int kind_declare(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) lua_settop(lua, 0);
    int sources = lua_gettop(lua);
    lua_newtable(lua);
    int kind = sources + 1;
    for (int source = 1; source <= sources; source++) {
        check_table(lua, source, "the defaults");
        for (lua_pushnil(lua); lua_next(lua, source);) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, kind);
        }
    }
    body_check_defaults(lua, kind);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_setmetatable(lua, kind);
    return 1;
}

void bind_kind(lua_State *lua) {
    lua_newtable(lua);
    lua_pushcfunction(lua, kind_spawn);
    lua_setfield(lua, -2, "__call");
    lua_pushliteral(lua, "kind");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_pushcfunction(lua, kind_declare);
}
