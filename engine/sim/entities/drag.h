// Lets the mouse hold a draggable body.
#pragma once

#include <lua.h>

// Once a tick, before the scene's code.
void drag_update(lua_State *lua);
