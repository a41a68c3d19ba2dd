// scene.layout, which builds the level and is built again when an edit would change it.
#pragma once

#include "sim/game/game.h"

// Removes whatever scene.layout made before, and calls it, with the random numbers that it first
// had.
void layout_build(lua_State *lua);
// The same during play, whose random numbers it leaves alone. Returns a hash of what it made, and
// did to variables, timers and settings: only what it chose, so a kind's defaults do not count.
uint64_t layout_rebuild(lua_State *lua);
