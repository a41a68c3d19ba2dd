// The half of error reporting that explains: where an error is, and what probably caused it.
#pragma once

#include "script/vm/report.h"

extern const ReportExplainer HINTS_EXPLAINER;

// These append to `error->message`. `frame` is the one of `thread` that is blamed, and `lua` is the
// running thread, whose stack they use. They may allocate.

// Adds the cause if it is one of Lua's usual traps, and returns whether it was.
bool hints_add_cause(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error);
// Adds what a misspelt name probably meant.
void hints_add_spelling(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error);
