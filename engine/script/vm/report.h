// Turns an error into a ScriptError while the frames that raised it still stand.
#pragma once

#include "script/script.h"

// An error on its way out. One that passes through coroutines or `require` is caught and raised
// again on the way, so its report is built in parts.
typedef struct Report {
    ScriptError error;
    char raised[1024];   // the error value as text, to know it again
    lua_State *receiver; // the thread that now holds the error; NULL if there is none
    bool has_receiver_frames;
    Buffer text;
} Report;

// A message handler for lua_pcall. It leaves the error value as it is.
int report_handler(lua_State *lua);
// Notes the frames of a coroutine that has just failed. Its error is on top of `lua`.
void report_coroutine(lua_State *lua, lua_State *coroutine);
// Raises an error about a file's text.
_Noreturn void report_syntax(lua_State *lua, const char *file, int line, const char *message);
// Fills Script.error from whatever is running, without allocating in the heap.
void report_limit(Script *script, ScriptErrorKind kind, const char *message);
// Pushes the user's frames of `thread` from `level` outwards, as text.
void report_push_traceback(lua_State *lua, lua_State *thread, int level);

int report_count_levels(lua_State *thread);
// Finds the user's nearest frame from `level` outwards, with "Sl" filled in.
bool report_find_user_frame(lua_State *thread, int level, lua_Debug *frame);
// Fills in how a frame's function is named to the user. `frame` has "S" filled in.
void report_name_function(const lua_Debug *frame, char *name, size_t size);
// Adds what a misspelt name in `error->message` probably meant. It may allocate.
void report_add_hint(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error);
// For report_add_hint: adds the cause if it is one of Lua's usual traps, and says whether it was.
bool report_add_cause(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error);
