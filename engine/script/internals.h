// Lua's private headers, for the few places where its API is too slow or tells too little. They
// are those of the one release that cmake/Lua.cmake builds.
#pragma once

#include <lua.h>

#include <lfunc.h>
#include <lgc.h>
#include <lstate.h>
#include <lstring.h>
#include <ltable.h>
#include <lvm.h>
#include <stdbool.h>

// The value at a valid index of the stack, or of an upvalue of the running C function.
static inline TValue *value_at(lua_State *lua, int index) {
    if (index > 0) return s2v(lua->ci->func + index);
    if (index > LUA_REGISTRYINDEX) return s2v(lua->top + index);
    if (index == LUA_REGISTRYINDEX) return &G(lua)->l_registry;
    return &clCvalue(s2v(lua->ci->func))->upvalue[LUA_REGISTRYINDEX - index - 1];
}

static inline void value_push(lua_State *lua, const TValue *value) {
    setobj2s(lua, lua->top, value);
    lua->top++;
}

static inline size_t array_part_size(const Table *table) {
    return isrealasize(table) ? table->alimit : luaH_realasize(table);
}

// A raw read that leaves no trace. luaH_get moves the place where `#` starts to look, and so may
// change what `#` says of a list with holes.
static inline const TValue *table_peek(Table *table, const TValue *key) {
    if (ttisinteger(key) && l_castS2U(ivalue(key)) - 1 < array_part_size(table))
        return &table->array[ivalue(key) - 1];
    return luaH_get(table, key);
}
