// Save data. The scene sees the disk as it was when first asked, overlaid with what this run has
// saved since. Both rewind with the game, and the caller of the sim decides whether saves reach the
// disk. These functions may raise Lua errors.
#pragma once

#include <lua.h>

enum { STORAGE_NAME_LIMIT = 64 }; // in bytes

// Pushes what was saved under the name. That is nil if nothing was, or if its file is damaged.
void storage_load(lua_State *lua, const char *name);
// Saves the value at `index`; nil deletes what was saved.
void storage_save(lua_State *lua, const char *name, int index);
