// Following the scene's code a line at a time, and looking at its call stack on the way.
//
// Tracing leaves hooks and garbage in the heap, so restore a snapshot afterwards.
#pragma once

#include "script/script.h"

// Between two events, all that happens is the doing of one line of the scene's, or of the engine.
typedef enum ScriptEvent {
    SCRIPT_EVENT_ENTER,  // the first line of a call from the engine is about to run
    SCRIPT_EVENT_LINE,   // any other line is
    SCRIPT_EVENT_RETURN, // a call has ended, and the rest of the line that made it is about to run
    SCRIPT_EVENT_LEAVE,  // the engine has control again; there is no file or line
} ScriptEvent;

typedef void ScriptTracer(lua_State *lua, ScriptEvent event, const char *file, int line);

// Between runs: starts tracing, or with NULL ends it.
void script_trace(Script *script, ScriptTracer *tracer);

// The rest is for use inside a run. Frames are the scene's own, in the running coroutine and in
// those that wait for it. They count from 1, the innermost, and exist only while tracing.

enum { SCRIPT_DEPTH_LIMIT = 200 };

// The number of frames, up to the limit.
int script_depth(lua_State *lua);
// By how many lines the innermost frame's function has moved in its file since it was called.
int script_line_shift(lua_State *lua);
// Pushes a list of { file, line, name, is_outdated }, with the lines shifted so.
void script_push_frames(lua_State *lua);
// Pushes a list of the variables that a frame sees, as { name, value, is_outer, file }, where
// `file` marks a top-level local. Each is also there under its name. It is empty for no frame.
void script_push_scope(lua_State *lua, int frame);
// Pushes the first result of a console line that also sees copies of a frame's variables.
void script_eval_in_frame(lua_State *lua, int frame, const char *code);
// Pushes a function that returns an expression's value, as the console would find it. It is
// compiled once for each `revision` of the scene's files.
void script_push_expression(lua_State *lua, const char *expression, uint32_t revision);

// Calls `function` as script_run does, but untraced, and without using up serials. On failure
// `failure`, unless NULL, says why. Limits end the whole run as usual.
bool script_call_aside(lua_State *lua, lua_CFunction function, void *argument, Failure *failure);

// A table's serial is the same in every simulation of a game, so it names the table through time.
uint64_t script_table_serial(lua_State *lua, int index);
// Within script_call_aside. Pushes nil if there is no such table now.
void script_push_table(lua_State *lua, uint64_t serial);

// For a Lua function of any state: pushes the set of lines that have code, in it or within it.
void script_push_code_lines(lua_State *lua, int function);
