#pragma once

#include "sim/bind/object.h"
#include "sim/entities/kind.h"

// User values of an object with fields: the scene's own, and a table to fall back on, or nil.
enum { ENTITY_OWN = 1, ENTITY_KIND = 2 };

void entity_register(lua_State *lua, const ObjectType *type, const luaL_Reg *methods);

// If the table in that user value of the object at `index` has the key at `key`, leaves its value
// on top of the stack. Either way it leaves more below.
static inline bool entity_push_from(lua_State *lua, int index, int user_value, int key) {
    if (lua_getiuservalue(lua, index, user_value) != LUA_TTABLE) return false;
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL;
}
// The same for the object's own fields, and then its kind's, own or inherited.
static inline bool entity_push_field(lua_State *lua, int index, int key) {
    if (entity_push_from(lua, index, ENTITY_OWN, key)) return true;
    if (lua_getiuservalue(lua, index, ENTITY_KIND) != LUA_TTABLE) return false;
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL || kind_push_inherited(lua, -2, key);
}
// Pushes the object's own field, or else its kind's, and returns its Lua type.
int entity_get_own(lua_State *lua, int index, const char *name);
// Pops a key and a value into the object's own fields.
void entity_set_own(lua_State *lua, int index);
// Pushes a new table with all of an object's fields, the engine's and its own.
void entity_push_all(lua_State *lua, int index);
// Assigns each named entry of the table at `from`, as `object[key] = value` would: the engine's
// fields in the order of the type's list.
void entity_assign_all(lua_State *lua, int index, int from);
