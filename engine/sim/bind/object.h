// The engine's userdata. Each starts with a pointer to its ObjectType, which makes a type test two
// loads. Metatables are hidden from scenes, so a metamethod can trust its own operand.
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "sim/bind/field.h"

#include <lauxlib.h>

typedef struct ObjectType {
    const char *name;
    size_t size;       // of the struct, whose first member is `const ObjectType *type`
    int user_values;   // all are hashed, even when nil, so a released type cannot gain one
    bool is_immutable; // so an object's hash never changes
    // These two must not raise or allocate in the heap.
    void (*describe)(const void *object, Buffer *text);
    void (*hash)(const void *object, Hasher *hasher);

    // The rest is only for entities: bodies, walls, joints and voices. `index` is the object's.
    const Field *fields;
    // Pushes one of `fields`; assigns one from the stack index `value`.
    void (*get)(lua_State *lua, int index, int field);
    void (*set)(lua_State *lua, int index, int field, int value);
    // Pushes a new table with all its fields.
    void (*push_all)(lua_State *lua, int index);
    // The offset of the uint8_t that holds its own API level, or 0 if it has none.
    size_t own_api;
    // Or NULL. Gives a field that the object has just gained or lost its default.
    void (*follow_kind)(lua_State *lua, int index, int field);
} ObjectType;

// Makes the type's metatable, once for each state. Either list may be NULL. Without an __index
// among the metamethods only `methods` are found, and without a __newindex it is immutable. Each
// metamethod gets the table of members as its upvalue.
void object_register(lua_State *lua, const ObjectType *type, const luaL_Reg *metamethods,
                     const luaL_Reg *methods);
static inline void object_push_metatable(lua_State *lua, const ObjectType *type) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, type);
}
// Pushes a type's members by name: each method, and each field's number.
void object_push_members(lua_State *lua, const ObjectType *type);

// Pushes a new object, zeroed but for its type.
void *object_new(lua_State *lua, const ObjectType *type);
// The same, for a struct that ends in a flexible array of `extra` bytes.
void *object_new_extended(lua_State *lua, const ObjectType *type, size_t extra);

// NULL unless the value at `index` is an object of that type.
static inline void *object_test(lua_State *lua, int index, const ObjectType *type) {
    const ObjectType **object = (const ObjectType **)lua_touserdata(lua, index);
    return object && *object == type ? (void *)object : NULL;
}
// Of a value that is known to be one of the engine's objects.
static inline const ObjectType *object_type_of(lua_State *lua, int index) {
    return *(const ObjectType **)lua_touserdata(lua, index);
}
// NULL unless the value is one of the engine's objects.
const ObjectType *object_type(lua_State *lua, int index);
void *object_check(lua_State *lua, int index, const ObjectType *type, const char *what);
// The object that a method was called on.
void *object_self(lua_State *lua, const ObjectType *type);
