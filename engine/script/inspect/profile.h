// The sampling profiler's side of the watchdog's hook. script/inspect.h has its results.
#pragma once

#include "script/vm/state.h"

// Adds the pending samples to the user's nearest function, from `level` outwards.
void profile_sample(lua_State *lua, int level);
void profile_free(Profile *profile);
