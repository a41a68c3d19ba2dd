// Reads, writes and copies tables without running a scene's metamethods.
#pragma once

#include "script/script.h"
#include "script/table.h"

// Whether a value has an identity: a table, function, full userdata or coroutine.
static inline bool is_object(lua_State *lua, int index) {
    return lua_type(lua, index) >= LUA_TTABLE;
}

// Whether the key at `index` is that of an item in a list of `length`.
static inline bool is_item_key(lua_State *lua, int index, lua_Integer length) {
    if (!lua_isinteger(lua, index)) return false;
    lua_Integer key = lua_tointeger(lua, index);
    return key >= 1 && key <= length;
}

// The number of items up to the first nil. Unlike `#`, it does not depend on the table's layout.
lua_Integer raw_count_items(lua_State *lua, int table);

// The name of a function's upvalue, or NULL past the last. It pushes nothing.
static inline const char *raw_upvalue_name(lua_State *lua, int function, int number) {
    const char *name = lua_getupvalue(lua, function, number);
    if (name) lua_pop(lua, 1);
    return name;
}

// Pushes table[name], without metamethods, and returns its type.
static inline int raw_field(lua_State *lua, int table, const char *name) {
    table = lua_absindex(lua, table);
    lua_pushstring(lua, name);
    return lua_rawget(lua, table);
}

// Pushes table[key], for the key at a stack index, and returns its type.
static inline int raw_get(lua_State *lua, int table, int key) {
    if (table < 0) table = lua_absindex(lua, table);
    lua_pushvalue(lua, key);
    return lua_rawget(lua, table);
}

// Sets table[key] = value. All three are absolute stack indices, and the stack stays as it is.
static inline void raw_set(lua_State *lua, int table, int key, int value) {
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, table);
}

// Pushes a new table, and returns its stack index.
static inline int raw_push_table(lua_State *lua) {
    lua_newtable(lua);
    return lua_gettop(lua);
}

bool raw_has_field(lua_State *lua, int table, const char *name);
// Pops a value into table[name].
void raw_set_field(lua_State *lua, int table, const char *name);
size_t raw_count_entries(lua_State *lua, int table);

// Gives the table at `to` the entries of `from`, with a shallow copy of each that is a table.
void raw_copy_globals(lua_State *lua, int from, int to);
// Pushes a new table with the same entries and no metatable.
void raw_push_copy(lua_State *lua, int table);
// Pops a metatable, or nil, into a table. Raises if it has a finalizer.
void raw_set_metatable(lua_State *lua, int table);
