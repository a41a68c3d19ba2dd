// Small steps in building and reading Lua tables, for any Lua state.
#pragma once

#include <lua.h>
#include <stdbool.h>

// These set a field of the table on top of the stack.
static inline void table_set_number(lua_State *lua, const char *name, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, name);
}

static inline void table_set_integer(lua_State *lua, const char *name, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
}

static inline void table_set_flag(lua_State *lua, const char *name, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, name);
}

static inline void table_set_text(lua_State *lua, const char *name, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, name);
}

// Pops a value onto the end of the list at `list`.
static inline void table_append(lua_State *lua, int list) {
    lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1);
}

// Whether the value is a table without a metatable.
static inline bool table_is_plain(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return false;
    if (!lua_getmetatable(lua, index)) return true;
    lua_pop(lua, 1);
    return false;
}
