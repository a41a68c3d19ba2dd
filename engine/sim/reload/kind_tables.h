// Each body has its own copy of its kind's plain-table defaults. These keep the copies in step with
// an edit, except where a body's value is no longer the default's.
#pragma once

#include "sim/game/game.h"

// Around a reload: pushes a record of those defaults; pops it, and applies what has changed.
void kind_tables_remember(lua_State *lua);
void kind_tables_follow(lua_State *lua);
