// Leaves are small tables with no metatable, that hold no objects: `{ x = 1, y = 2 }`. Most of any
// large data is leaves, and reading them directly is several times quicker than lua_next.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Whether the value at `index` is one. The time that this takes has a small bound.
bool leaf_test(lua_State *lua, int index);
// Whether both values are leaves, with the same entries. It tells 1 from 1.0.
bool leaves_are_equal(lua_State *lua, int a, int b);
