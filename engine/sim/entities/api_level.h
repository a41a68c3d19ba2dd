// The scene's API level, which scene.config sets, as it bears on all kinds and entities at once.
// entity.h says what a level does.
#pragma once

#include <lua.h>

// A file may declare a kind before it sets the level, and only then is it known whose the kind's
// names are. So a top level's kinds are noted, and checked again when the level rises.
void api_level_note_kind(lua_State *lua, int kind);
void api_level_check_kinds(lua_State *lua);
void api_level_forget_kinds(lua_State *lua);

// Brings the live entities from the scene's old level to its present one.
void api_level_follow(lua_State *lua, int old_api);

// The level that the scene would need for the value at `owner` to have a member `name`; 0 if no
// level would help. If the owner is nil, any body, wall or joint is meant.
int api_level_needed(lua_State *lua, int owner, const char *name);
