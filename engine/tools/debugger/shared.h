// The functions that "tools.native" and "adapter.native" both have.
#pragma once

#include "timeline/timeline.h"

#include <lua.h>

typedef Timeline *TimelineGetter(lua_State *lua);

// Pushes the getter, to be the first upvalue of functions that call shared_timeline.
void shared_push_getter(lua_State *lua, TimelineGetter *getter);
Timeline *shared_timeline(lua_State *lua);

// Adds `clock`, `set_mode`, `source_version` and `source_text` to the table on top of the stack.
void shared_open(lua_State *lua, TimelineGetter *getter);
// Sets the fields of a tools.Status that both have, in the table on top.
void shared_set_status(lua_State *lua, const Timeline *timeline);
