// Warns of fields and functions that were probably meant for the engine, which takes any name that
// it does not know as the scene's own. Each is mentioned once.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Now and then looks at each kind and its newest body, which costs a crowd nothing.
void typo_warnings_review(lua_State *lua);
// Looks for a global function that other engines would call, and that nothing here does.
void typo_warnings_check_globals(lua_State *lua);
// The wall or joint at `index` is being given the key at `key` as a field of its own.
void typo_warnings_check_part(lua_State *lua, int index, int key);

// True the first time that it is asked about this owner's name.
bool typo_warnings_is_first(lua_State *lua, const char *owner, const char *name);
