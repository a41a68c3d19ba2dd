// A scene's GLSL files. Nothing is compiled here; the renderer reports on that.
#pragma once

#include "sim/game/game.h"

// The shader whose path is at `index`. Raises if there is no such file.
Glsl *shader_check(lua_State *lua, int index);
