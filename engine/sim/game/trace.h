// Tells a debugger what the engine is doing. See sim/debug.h.
#pragma once

#include "sim/debug.h"
#include "sim/game/game.h"

typedef struct Trace {
    StopVisitor *visit;
    void *context;
    Activity activity;
    double step_seconds; // of the physics, at its stop
    lua_State *lua;      // the running thread, during a visit
} Trace;

void trace_stop_for(lua_State *lua, Activity activity);

static inline void trace_activity(lua_State *lua, Activity activity) {
    if (sim_of(lua)->trace) trace_stop_for(lua, activity);
}

// Before a step of that length.
static inline void trace_physics(lua_State *lua, double seconds) {
    if (sim_of(lua)->trace) sim_of(lua)->trace->step_seconds = seconds;
    trace_activity(lua, ACTIVITY_PHYSICS);
}
