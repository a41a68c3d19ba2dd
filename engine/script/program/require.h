// `require` and `package`, for the current program.
#pragma once

#include <lua.h>

int require_module(lua_State *lua);
// The same, but a module that cannot be found is not an error.
int require_if_present(lua_State *lua);

// Pushes a new `package`.
void require_push_package(lua_State *lua);
// Its __index. The fields that 1.0 lacked come from here, which keeps them out of a game's hash.
int require_index_package(lua_State *lua);

// For `load`, with the text and the name at indices 1 and 2 and the loaded function on top. A chunk
// that is named after a file which the scene has opened is that file, translated into Lua. This
// replaces it by a function that runs it as one of the program's files, so that it reloads.
void require_adopt_chunk(lua_State *lua);
