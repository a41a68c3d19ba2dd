// Tells the user what a reload has done to the kinds that have live bodies: given one a new name,
// or left its bodies behind.
#pragma once

#include <lua.h>

// Before a reload, and after it has rebuilt the layout.
void kind_names_remember(lua_State *lua);
void kind_names_follow(lua_State *lua);
