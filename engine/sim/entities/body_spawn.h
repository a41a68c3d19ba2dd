// Making a body from its kind's defaults and the fields that it is given.
#pragma once

#include "physics/body.h"

#include <lua.h>

// Spawns a body from a table of fields (0 for none) and a kind (0 for none), and pushes it.
void body_spawn(lua_State *lua, int fields, int kind);
// Makes only the physics body of such a spawn, and runs no Lua. `expires_at` is as in BodyStyle.
BodyId body_spawn_bare(lua_State *lua, int fields, int kind, double *expires_at);
// The API level that a body would have of its own, given those same two.
int body_api_of_values(lua_State *lua, int fields, int kind);
// Raises if body_spawn would, for a value among these.
void body_check_fields(lua_State *lua, int fields, int kind);
// Pushes a default as a new body gets it: a deep copy if it is a plain table.
void body_push_default_copy(lua_State *lua, int index);
// The shape and radius that the kind at `kind`, or nil, gives a body. The kind holds the shape,
// which is yet to be scaled to the radius.
BodyDef body_default_outline(lua_State *lua, int kind);
