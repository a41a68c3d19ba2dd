// Layers have names in Lua and numbers in the physics.
#pragma once

#include "physics/physics.h"

#include <lua.h>

// The number of the layer named at `index`; 0 for nil or false.
int layer_check(lua_State *lua, int index, const char *what);
// As layer_check, but a name that nothing has used is -1.
int layer_find(lua_State *lua, int index, const char *what);
// Raises unless the value suits `ignores`. Unless `body` is null, also gives it to that body.
void layer_ignore(lua_State *lua, int index, BodyId body);
// Forgets the layers that were named after there were `count`. Nothing may be in them.
void layer_forget_after(lua_State *lua, int count);
