// Between Lua values and JSON, by Jansson. scripts/adapter/native.d.lua describes the functions.
#pragma once

#include <lua.h>

// Adds `encode`, `decode` and `array` to the table on top of the stack.
void json_open(lua_State *lua);
