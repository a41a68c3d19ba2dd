// The tools over a game, in a window that is only pretended, as a Lua object. Time passes a frame
// at a time, and what the overlay says can be read. harness.lua builds on it.
#pragma once

#include "render/render.h"

#include <lua.h>

// Pushes open(folder, file, is_replay, from_gallery). The scene is read from the folder.
void fake_window_push_opener(lua_State *lua, Renderer *renderer);
