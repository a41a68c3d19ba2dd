// Gives a kind's edited engine defaults to the bodies that have not set their own.
#pragma once

#include <lua.h>

// Around a reload: pushes a record of the kinds' defaults; pops it, and applies what has changed.
void body_remember_defaults(lua_State *lua);
void body_follow_defaults(lua_State *lua);
