// scene.layout, which builds the level. Without api = 2, an edit that would change it builds it all
// again; edit.h has what happens with it.
#pragma once

#include "sim/game/game.h"

// Calls it, with the random numbers that it first had. `is_again` leaves its last timers running.
void layout_call(lua_State *lua, bool is_again);
// Removes whatever scene.layout made before, and calls it.
void layout_build(lua_State *lua);
// The same during play, whose random numbers it leaves alone. Returns a hash of what it made, and
// did to variables, timers and settings: only what it chose, so a kind's defaults do not count.
uint64_t layout_rebuild(lua_State *lua);
