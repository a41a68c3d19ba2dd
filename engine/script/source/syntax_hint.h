// Explains the syntax errors that come from another language's habits, from pasted text, or from a
// missing `end`.
#pragma once

#include "script/lexer.h"

#include <lua.h>

// Pushes and returns Lua's `message` about `line`, with its cause if that can be told. The source
// is followed by a NUL, and `tokens` is scratch.
const char *syntax_hint(lua_State *lua, Tokens *tokens, const char *source, size_t size, int line,
                        const char *message);
