// Turns an error into a ScriptError while the frames that raised it still stand.
#pragma once

#include "script/script.h"

// What fills in the details of an error. That takes knowledge of the scene's files and values,
// which stands above the VM, so script_create passes it in from hints/.
typedef struct ReportExplainer {
    // As script_describe.
    void (*describe)(lua_State *lua, int index, int depth, size_t size, Buffer *text);
    // Appends the user's frames of `thread`, from `level` outwards.
    void (*add_frames)(lua_State *thread, int level, ScriptError *error);
    // Gives an error that has no position yet one in `thread`, if the user has a frame there, with
    // that frame's locals and any hint. `lua` is the running thread.
    void (*locate)(lua_State *lua, lua_State *thread, ScriptError *error);
} ReportExplainer;

// An error on its way out. One that passes through coroutines or `require` is caught and raised
// again on the way, so its report is built in parts.
typedef struct Report {
    const ReportExplainer *explainer;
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
