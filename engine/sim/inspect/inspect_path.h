// Following a path, as sim/inspect.h defines them, to a value.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Pushes the value at a path, or returns false. Below it are each value and key on the way there.
bool inspect_walk(lua_State *lua, const char *path);
// Pushes a table with the members of the value at `index`, which may be that value itself.
void inspect_push_members(lua_State *lua, int index);
// Carries out an assignment, given the text after INSPECT_ASSIGNMENT. Raises.
void inspect_assign(lua_State *lua, const char *text);
