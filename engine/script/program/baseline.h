// What the top level made, as it was before play changed it. A reload compares the new top level
// with this to tell an edit from the game's own state.
//
// SLOT_BASELINE maps each object that the top level made to a table, its copy:
//   a table           its entries, and the same metatable
//   a scene's closure its upvalues' values, by name
//   another closure   its upvalues' values, by number
//   a userdata        what the host hashes: the hash at 0, and then the values
//   a coroutine       its function
// A copy's serial is the one its original was born with, which helps to recognise it in the next
// staging.
#pragma once

#include <lua.h>
#include <stdint.h>

// Pushes such a copy of the object at a stack index.
void baseline_push_copy(lua_State *lua, int object);
// Starts a baseline, of the objects from `first_serial` on that the current program reaches.
void baseline_afresh(lua_State *lua, uint64_t first_serial);
// Around a module that is first required during play: pushes the globals as they are; then, given
// the index of those, adds the objects and the globals that it has made.
void baseline_push_globals(lua_State *lua);
void baseline_extend(lua_State *lua, uint64_t first_serial, int globals_before);
