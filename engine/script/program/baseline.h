// What the top level made, as it was before play changed it. A reload compares the new top level
// with this to tell an edit from the game's own state.
//
// SLOT_BASELINE has two lists of one length, `objects` and `copies`, and `kinds`, the set of those
// objects that are the host's kinds. Lists are far quicker to build and to collect than a map with
// objects for keys. The copy of an object is a table:
//   a table           its entries, and the same metatable
//   a scene's closure its upvalues' values, by name
//   another closure   its upvalues' values, by number
//   a userdata        what the host hashes: the hash at 0, and then the values
//   a coroutine       its function
// A copy's serial is its original's birth: the serial that it had when the top level made it. Each
// staging numbers its objects from the same start, so births help to recognise an object.
#pragma once

#include <lua.h>
#include <stdint.h>

// Pushes such a copy of the object at a stack index.
void baseline_push_copy(lua_State *lua, int object);
// Replaces the baseline by the two lists and the set on top, which it pops.
void baseline_set(lua_State *lua);
// Starts a baseline, of the objects from `first_serial` on that the current program reaches.
void baseline_afresh(lua_State *lua, uint64_t first_serial);
// Records in a file table what its top level has just made: the births from `first_serial` on, as
// `first_birth` and `end_birth`, and the value on top, which it returned, as `result`.
void baseline_note_run(lua_State *lua, int file, uint64_t first_serial);
// Around a module that is first required during play: pushes the globals as they are; then, given
// the index of those, adds the objects and the globals that it has made.
void baseline_push_globals(lua_State *lua);
void baseline_extend(lua_State *lua, uint64_t first_serial, int globals_before);
