// What the top level made, as it was before play changed it. A reload compares the new top level
// with this to tell an edit from the game's own state.
//
// SLOT_RECORD maps each table that the top level made to a shallow copy with the same metatable,
// and each of the scene's closures to a list of its upvalues' values. A copy's serial is the one
// its original was born with, which helps to recognise it in the next staging.
#pragma once

#include <lua.h>
#include <stdint.h>

// Records the objects from `first_serial` on that the current program reaches.
void record_extend(lua_State *lua, uint64_t first_serial);
// The same, into a new record.
void record_afresh(lua_State *lua, uint64_t first_serial);
