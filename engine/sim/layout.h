// scene.layout, which builds the level and is built again when an edit would change it.
#pragma once

#include "sim/game.h"

// Removes whatever scene.layout made before, and calls it, with the random numbers that it first
// had.
void layout_build(lua_State *lua);
// Hashes what it made: only what it chose, so that an edit to a kind's defaults is no change.
uint64_t layout_fingerprint(lua_State *lua);
