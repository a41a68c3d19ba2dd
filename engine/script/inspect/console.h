// Compiling a console line, for those who call it themselves.
#pragma once

#include "script/script.h"

// Pushes the line as a function. `scope` is the stack index of a script_push_scope, whose variables
// hide all others, or 0.
void console_push_line(lua_State *lua, const char *code, size_t size, int scope);
