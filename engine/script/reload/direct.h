// Reads Lua's stack and tables directly. A reload makes about a hundred small API calls for each
// object of the top level, so the loops over all objects use these, which are inlined.
//
// A leaf is a small table with no metatable that holds no objects, such as `{ x = 1, y = 2 }`. Most
// of any large data is leaves, and they need next to no work.
#pragma once

#include "script/internals.h"
#include "script/vm/serial.h"

#include <stdbool.h>

// As lua_type, for a valid index.
static inline int direct_type(lua_State *lua, int index) {
    return ttype(value_at(lua, index));
}

static inline bool direct_is_object(lua_State *lua, int index) {
    return direct_type(lua, index) >= LUA_TTABLE;
}

// As is_item_key.
static inline bool direct_is_item_key(lua_State *lua, int index, lua_Integer length) {
    const TValue *key = value_at(lua, index);
    return ttisinteger(key) && ivalue(key) >= 1 && ivalue(key) <= length;
}

// As lua_topointer for an object, and NULL for any other value.
static inline const void *direct_address(lua_State *lua, int index) {
    const TValue *value = value_at(lua, index);
    if (ttistable(value)) return hvalue(value);
    return ttype(value) > LUA_TTABLE ? lua_topointer(lua, index) : NULL;
}

// As serial_of, for a valid index.
static inline uint64_t direct_serial(lua_State *lua, int index) {
    const TValue *value = value_at(lua, index);
    return ttistable(value) ? *serial_of_block(hvalue(value)) : serial_of(lua, index);
}

// As lua_gettop.
static inline int direct_top(const lua_State *lua) {
    return (int)(lua->top - lua->ci->func) - 1;
}

// As lua_pushvalue.
static inline void direct_push(lua_State *lua, int index) {
    value_push(lua, value_at(lua, index));
}

// As lua_settop, when that pops.
static inline void direct_pop_to(lua_State *lua, int top) {
    lua->top = lua->ci->func + 1 + top;
}

// As lua_pop. The reloader has no to-be-closed variables.
static inline void direct_pop(lua_State *lua, int count) {
    lua->top -= count;
}

// As lua_rawgeti.
static inline int direct_geti(lua_State *lua, int index, lua_Integer key) {
    const Table *table = hvalue(value_at(lua, index));
    bool is_in_array = (lua_Unsigned)key - 1 < table->alimit && !isempty(&table->array[key - 1]);
    if (!is_in_array) return lua_rawgeti(lua, index, key);
    value_push(lua, &table->array[key - 1]);
    return ttype(&table->array[key - 1]);
}

// As lua_rawseti, for one of the reload's own lists, which no scene or debugger sees.
static inline void direct_seti(lua_State *lua, int index, lua_Integer key) {
    Table *table = hvalue(value_at(lua, index));
    if ((lua_Unsigned)key - 1 >= table->alimit) {
        lua_rawseti(lua, index, key);
        return;
    }

    const TValue *value = value_at(lua, -1);
    setobj(lua, &table->array[key - 1], value);
    luaC_barrierback(lua, obj2gco(table), value);
    lua->top--;
}

// As lua_rawget, for an absolute index.
static inline int direct_get(lua_State *lua, int index) {
    const TValue *value = table_peek(hvalue(value_at(lua, index)), value_at(lua, -1));
    if (isempty(value)) value = &G(lua)->nilvalue;
    setobj2s(lua, lua->top - 1, value);
    return ttype(value);
}

// As lua_next, for an absolute index. It is quick from one item of a list to the next.
static inline bool direct_next(lua_State *lua, int index) {
    const Table *table = hvalue(value_at(lua, index));
    TValue *key = value_at(lua, -1);
    bool is_in_array = ttisinteger(key) && ivalue(key) >= 1 && ivalue(key) < table->alimit &&
                       !isempty(&table->array[ivalue(key)]);
    if (!is_in_array) return lua_next(lua, index);
    value_push(lua, &table->array[ivalue(key)]);
    chgivalue(key, ivalue(key) + 1);
    return true;
}

// Whether the value at `index` is a leaf. The time that this takes has a small bound.
bool direct_is_leaf(lua_State *lua, int index);
// Whether both values are leaves with the same entries in the same slots, as when one constructor
// has made both. So equal tables may fail it. It tells 1 from 1.0.
bool direct_are_twins(lua_State *lua, int a, int b);
