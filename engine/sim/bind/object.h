// The engine's userdata. Each starts with a pointer to its ObjectType, which makes a type test two
// loads. Metatables are hidden from scenes, so a metamethod can trust its own operand.
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "sim/bind/field.h"
#include "sim/entities/kind.h"

#include <lauxlib.h>

typedef struct ObjectType {
    const char *name;
    size_t size; // of the struct, whose first member is `const ObjectType *type`
    int user_values;
    // These two must not raise or allocate in the heap.
    void (*describe)(const void *object, Buffer *text);
    void (*hash)(const void *object, Hasher *hasher);
    // Only for objects that a scene can give fields of its own. Those are in a table, made when
    // first needed, in the user value OBJECT_OWN.
    const Field *fields;
    // Pushes, or assigns from `value`, one of `fields` for the object at `index`.
    void (*get)(lua_State *lua, int index, int field);
    void (*set)(lua_State *lua, int index, int field, int value);
} ObjectType;

// User values of an object with fields: the scene's own, and a table to fall back on, or nil.
enum { OBJECT_OWN = 1, OBJECT_KIND = 2 };

// Makes the type's metatable, once for each state. Either list may be NULL. Without an __index
// among the metamethods, the object's fields, its own, its kind's and `methods` are tried in turn.
// Each metamethod gets the table of methods as its upvalue.
void object_register(lua_State *lua, const ObjectType *type, const luaL_Reg *metamethods,
                     const luaL_Reg *methods);
static inline void object_push_metatable(lua_State *lua, const ObjectType *type) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, type);
}
// Pushes the table in which a type's methods are looked up.
void object_push_methods(lua_State *lua, const ObjectType *type);

// Pushes a new object, zeroed but for its type.
void *object_new(lua_State *lua, const ObjectType *type);

// NULL unless the value at `index` is an object of that type.
static inline void *object_test(lua_State *lua, int index, const ObjectType *type) {
    const ObjectType **object = (const ObjectType **)lua_touserdata(lua, index);
    return object && *object == type ? (void *)object : NULL;
}
// NULL unless the value is one of the engine's objects.
const ObjectType *object_type(lua_State *lua, int index);
void *object_check(lua_State *lua, int index, const ObjectType *type, const char *what);
// The object that a method was called on.
void *object_self(lua_State *lua, const ObjectType *type);

// If the table in that user value of the object at `index` has the key at `key`, leaves its value
// on top of the stack. Either way it leaves more below.
static inline bool object_push_from(lua_State *lua, int index, int user_value, int key) {
    if (lua_getiuservalue(lua, index, user_value) != LUA_TTABLE) return false;
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL;
}
// The same for the object's own fields, and then its kind's, own or inherited.
static inline bool object_push_field(lua_State *lua, int index, int key) {
    if (object_push_from(lua, index, OBJECT_OWN, key)) return true;
    if (lua_getiuservalue(lua, index, OBJECT_KIND) != LUA_TTABLE) return false;
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL || kind_push_inherited(lua, -2, key);
}
// Pushes the object's own field, or else its kind's, and returns its Lua type.
int object_get_own(lua_State *lua, int index, const char *name);
// Pops a key and a value into the object's own fields.
void object_set_own(lua_State *lua, int index);
// Pushes a new table with all of an object's fields, the engine's and its own.
void object_push_all(lua_State *lua, int index);
// Assigns each named entry of the table at `from`, as `object[key] = value` would: the engine's
// fields in the order of the type's list.
void object_assign_all(lua_State *lua, int index, int from);
