// `body.name` and `body.name = value`. This is entity.c's work over again, for the objects that a
// crowd's `update` spends its time on: each call of Lua's API that it saves counts.
#pragma once

#include <lua.h>

// Gives bodies their own __index and __newindex. Call it once their methods are registered.
void body_open_fields(lua_State *lua);
