// `pairs` and `next`, in the order of order.h.
#pragma once

#include <lua.h>

// Sets both in the table on top, which is the base library.
void iterate_open(lua_State *lua);
