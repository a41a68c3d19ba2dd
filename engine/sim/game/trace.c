#include "sim/game/trace.h"

#include "script/debug.h"

#include <stdlib.h>

static void visit_stop(lua_State *lua, StopKind kind, const char *file, int line) {
    const Sim *sim = sim_of(lua);
    Trace *trace = sim->trace;
    Stop stop = {.kind = kind,
                 .activity = trace->activity,
                 .file = file,
                 .line = line,
                 .has_variables = sim->top_level_depth == 0};

    trace->lua = lua;
    bool goes_on = trace->visit(trace->context, &stop);
    trace->lua = NULL;
    if (!goes_on) script_stop(lua, "stopped by the debugger");
}

static void on_script_event(lua_State *lua, ScriptEvent event, const char *file, int line) {
    static const StopKind KINDS[] = {[SCRIPT_EVENT_ENTER] = STOP_ENTER,
                                     [SCRIPT_EVENT_LINE] = STOP_LINE,
                                     [SCRIPT_EVENT_RETURN] = STOP_RETURN,
                                     [SCRIPT_EVENT_LEAVE] = STOP_ENGINE};
    visit_stop(lua, KINDS[event], file, line + script_line_shift(lua));
}

void trace_stop_for(lua_State *lua, Activity activity) {
    sim_of(lua)->trace->activity = activity;
    visit_stop(lua, STOP_ENGINE, NULL, 0);
}

void sim_trace(Sim *sim, Activity activity, StopVisitor *visit, void *context) {
    free(sim->trace);
    sim->trace = visit ? memory_zeroed(sizeof *sim->trace) : NULL;
    if (visit) *sim->trace = (Trace){.visit = visit, .context = context, .activity = activity};
    script_trace(sim->script, visit ? on_script_event : NULL);
}
