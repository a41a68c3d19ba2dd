// The inspector's answers as tables in the game's own heap, for those who add to them.
#pragma once

#include "sim/inspect.h"

#include <lua.h>

// Pushes a list with the answer to each query.
void inspect_push_answers(lua_State *lua, const InspectQuery *queries, size_t count);
// Pushes the Entry of the value at an absolute index, with the variable that holds it.
void inspect_push_named_entry(lua_State *lua, int value);
