// The line hook, and the walk over the scene's frames that it shares with inspect/scope.c.
#pragma once

#include "script/debug.h"

// A frame, and the way on to its callers.
typedef struct FrameCursor {
    lua_State *thread;
    struct CallInfo *call; // NULL past the outermost
    struct Resumer *resumer;
} FrameCursor;

typedef struct LineTrace {
    ScriptTracer *tracer; // NULL unless tracing
    FrameCursor frame;    // whose line is running
    uint64_t serial_mark; // when script_call_aside began
    bool is_muted, was_sampling;
} LineTrace;

// A traced run is slower, and has this many times the usual limit.
enum { TRACE_TIME_FACTOR = 4 };

// Adds the tracer's events to those that the thread's hook gets.
void trace_attach(lua_State *thread);
// For the hook's line and return events.
void trace_event(lua_State *lua, const lua_Debug *event);
// Moves to the nearest of the scene's frames that called this one.
void trace_next_frame(FrameCursor *cursor);
