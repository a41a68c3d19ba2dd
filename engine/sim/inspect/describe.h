// Values as the console shows them.
#pragma once

#include "base/buffer.h"

#include <lua.h>

// As script_describe, but a body, wall or joint is followed by its main fields. Raises.
void inspect_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text);
