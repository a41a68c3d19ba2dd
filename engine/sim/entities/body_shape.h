// A body's `shape`, and its `radius`, which scales it. The physics holds a live body's shape. A
// removed body keeps a copy among its own fields.
#pragma once

#include "sim/entities/bodies.h"

// Below, `index` and `value` are stack indices that are not counted from the top.

// For Field.api_of_value.
int body_shape_api(lua_State *lua, int value);
// NULL for nil or false, which mean a disc.
const Shape *body_shape_check(lua_State *lua, int value);
// Pushes the shape at the size that it has now, or nil if the body was given none.
void body_shape_push(lua_State *lua, int index);
// The shape that its radius scales; NULL for a disc.
const Shape *body_shape_find(lua_State *lua, int index);

// Gives a body, live or removed, the Shape at `value` at that Shape's own size, or with nil makes
// it a disc of the radius that it has.
void body_shape_assign(lua_State *lua, int index, int value);
// Gives a live body the shape and radius that it would now be spawned with, keeping either if it is
// the body's own. False, with nothing done, if neither the body nor its kind has a shape.
bool body_shape_take_default(lua_State *lua, int index);
// Call it before the body is removed.
void body_shape_keep(lua_State *lua, int index);
