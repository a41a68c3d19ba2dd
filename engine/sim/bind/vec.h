// vec: an immutable pair of finite numbers. It needs no game, so any Lua state can have it.
#pragma once

#include "base/math/vec2.h"
#include "sim/bind/object.h"

typedef struct VecObject {
    const ObjectType *type;
    Vec2 value;
} VecObject;

extern const ObjectType VEC_TYPE;

// Pushes the module.
void vec_push_module(lua_State *lua);

// Raises if a part is not finite.
void vec_push(lua_State *lua, Vec2 value);
// The same but quicker, given the index of the vecs' metatable, which must not be from the top.
void vec_push_with(lua_State *lua, Vec2 value, int metatable);
// A vec whose parts are within `limit`, or within CHECK_LIMIT.
Vec2 vec_check_within(lua_State *lua, int index, const char *what, double limit);
Vec2 vec_check(lua_State *lua, int index, const char *what);
// A vec or two numbers at *index, which moves past them.
Vec2 vec_check_position(lua_State *lua, int *index, const char *what);
// A number for both directions, or a vec.
Vec2 vec_check_scale(lua_State *lua, int index);
// Reads a list of vecs, or of numbers in pairs, into a buffer that outlives an error.
const Vec2 *vec_check_points(lua_State *lua, int list, Buffer *points, size_t *count);
// Sets a field of the table on top of the stack.
void vec_set_field(lua_State *lua, const char *name, Vec2 value);
