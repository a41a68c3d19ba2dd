// Shape: an immutable outline for a body. It needs no game, so any Lua state can have it.
#pragma once

#include "physics/shape.h"
#include "sim/bind/object.h"

extern const ObjectType SHAPE_TYPE;

// Makes the type's metatable, once for each state.
void shape_register(lua_State *lua);

// Pushes a copy, and returns it. It lasts as long as the Lua value.
Shape *shape_push(lua_State *lua, const Shape *shape);
// The same, scaled to a radius that shape_check_radius has passed.
const Shape *shape_push_scaled(lua_State *lua, const Shape *shape, double radius);
// Builds it in `block`, a buffer that outlives an error. The radius must suit a body.
const Shape *shape_push_circle(lua_State *lua, double radius, Buffer *block);

// NULL unless the value at `index` is a Shape.
const Shape *shape_test(lua_State *lua, int index);
const Shape *shape_check(lua_State *lua, int index, const char *what);
// Returns the radius, or raises if the shape would be too thin at that size.
double shape_check_radius(lua_State *lua, const Shape *shape, double radius);
