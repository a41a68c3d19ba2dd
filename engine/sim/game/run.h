// Running a scene's code: the protected way in, and calls of its callbacks.
#pragma once

#include "sim/sim.h"

#include <lua.h>

// Raises at a file's top level, which may only define things. `deed` is like "spawn a body".
void game_require_play(lua_State *lua, const char *deed);
// Calls scene[name] if there is one, with the `arguments` on top of the stack, which it pops.
bool game_call_scene(lua_State *lua, const char *name, int arguments);
// The same for a function of scripts/lib, which must be there.
void game_call_library(lua_State *lua, const char *file, const char *name, int arguments);
// Pushes scene[name] and returns true, or pushes nothing if it is nil.
bool game_push_callback(lua_State *lua, const char *name);

// Runs C that calls Lua, within `seconds`. A failure leaves sim->error, and a broken heap.
bool game_run(Sim *sim, lua_CFunction function, void *argument, double seconds);
// The same on a throw-away snapshot: the game, its output and sim->error stay as they were.
bool game_try(Sim *sim, lua_CFunction function, void *argument, double seconds);
double game_load_seconds(const Sim *sim);
