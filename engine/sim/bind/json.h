// JSON as Lua values.
#pragma once

#include "base/math/vec2.h"

#include <lua.h>

struct json_t;

// Null is nil. Given an `origin`, the points in a map's properties become vecs, from there.
void json_push(lua_State *lua, const struct json_t *value, const Vec2 *origin);
// The same for properties that may be NULL, for an empty table.
void json_push_properties(lua_State *lua, const struct json_t *properties, Vec2 origin);
