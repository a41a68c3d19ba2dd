// Table operations that bypass metamethods.
#include "script/vm/raw.h"

#include "script/internals.h"

bool raw_has_field(lua_State *lua, int table, const char *name) {
    bool has_field = raw_field(lua, table, name) != LUA_TNIL;
    lua_pop(lua, 1);
    return has_field;
}

void raw_set_field(lua_State *lua, int table, const char *name) {
    table = lua_absindex(lua, table);
    lua_pushstring(lua, name);
    lua_insert(lua, -2);
    lua_rawset(lua, table);
}

lua_Integer raw_count_items(lua_State *lua, int table) {
    Table *list = hvalue(value_at(lua, table));
    size_t filled = 0;
    for (size_t size = array_part_size(list); filled < size && !isempty(&list->array[filled]);)
        filled++;

    TValue key;
    setivalue(&key, (lua_Integer)filled + 1);
    while (!isempty(table_peek(list, &key))) chgivalue(&key, ivalue(&key) + 1);
    return ivalue(&key) - 1;
}

size_t raw_count_entries(lua_State *lua, int table) {
    const Table *entries = hvalue(value_at(lua, table));
    size_t count = 0;
    for (size_t i = 0, size = array_part_size(entries); i < size; i++)
        count += !isempty(&entries->array[i]);
    for (int i = 0; i < sizenode(entries); i++) count += !isempty(gval(gnode(entries, i)));
    return count;
}

void raw_push_copy(lua_State *lua, int table) {
    table = lua_absindex(lua, table);

    // Size the array part and the hash part first, so that filling them never rehashes.
    int length = 0;
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (lua_isinteger(lua, -2) && lua_tointeger(lua, -2) == length + 1) length++;
        count++;
    }
    lua_createtable(lua, length, count - length);

    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2); // copy, key, key, value
        lua_rawset(lua, -4);
    }
}

void raw_copy_globals(lua_State *lua, int from, int to) {
    from = lua_absindex(lua, from);
    to = lua_absindex(lua, to);

    // In order, so that the copies get the same serials in every process.
    lua_Integer count = script_push_keys(lua, from);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        if (raw_get(lua, from, -1) == LUA_TTABLE) {
            raw_push_copy(lua, -1); // keys, key, value, copy
            if (lua_getmetatable(lua, -2)) lua_setmetatable(lua, -2);
            lua_remove(lua, -2);
        }
        lua_rawset(lua, to);
    }
    lua_pop(lua, 1);
}

void raw_set_metatable(lua_State *lua, int table) {
    if (lua_istable(lua, -1) && raw_has_field(lua, -1, "__gc"))
        script_raise(lua, "scenes cannot use __gc: when it runs would differ from one replay "
                          "to the next");
    lua_setmetatable(lua, table);
}
