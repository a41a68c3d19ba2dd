// Moves the garbage collector's work out of a large reload, into the ticks after its first frame.
#pragma once

#include <lua.h>

// Lets the heap double before the collector next runs. script_collect_deferred makes up for it.
void collector_defer(lua_State *lua);
