#include "script/vm/trace.h"

#include "script/internals.h"
#include "script/vm/frame.h"
#include "script/vm/state.h"
#include "script/vm/tag.h"

void script_trace(Script *script, ScriptTracer *tracer) {
    // A sample replaces the hook for an instruction, which would lose a line.
    LineTrace *trace = &script->trace;
    bool samples = trace->tracer ? trace->was_sampling : script->watchdog.sampling;
    *trace = (LineTrace){.tracer = tracer, .was_sampling = samples};
    script->watchdog.sampling = samples && !tracer;
}

void trace_attach(lua_State *thread) {
    int mask = lua_gethookmask(thread) | LUA_MASKLINE | LUA_MASKRET;
    lua_sethook(thread, script_of(thread)->watchdog.hook, mask, lua_gethookcount(thread));
}

static const TString *source_of(const CallInfo *call) {
    return clLvalue(s2v(call->func))->p->source;
}

static bool is_scenes_call(const CallInfo *call) {
    if (!isLua(call) || !source_of(call)) return false;

    // Only these two are read, and lua_getinfo would take several times as long as the line.
    lua_Debug function;
    function.source = getstr(source_of(call));
    function.srclen = tsslen(source_of(call));
    ChunkTag tag;
    return chunk_read_tag(&function, &tag);
}

void trace_next_frame(FrameCursor *cursor) {
    for (int level = 0; level < FRAME_SEARCHED_LEVELS; level++) {
        cursor->call = cursor->call->previous;
        if (!cursor->call && !cursor->resumer) return;
        if (!cursor->call) {
            const Resumer *waiting = cursor->resumer;
            *cursor = (FrameCursor){
                .thread = waiting->thread, .call = waiting->thread->ci, .resumer = waiting->outer};
        }
        if (is_scenes_call(cursor->call)) return;
    }
    cursor->call = NULL;
}

void trace_event(lua_State *lua, const lua_Debug *event) {
    Script *script = script_of(lua);
    LineTrace *trace = &script->trace;
    if (trace->is_muted) return;

    FrameCursor frame = {.thread = lua, .call = event->i_ci, .resumer = script->resumers};
    if (event->event == LUA_HOOKLINE) {
        if (!is_scenes_call(frame.call)) return;
        ScriptEvent kind = trace->frame.call ? SCRIPT_EVENT_LINE : SCRIPT_EVENT_ENTER;
        trace->frame = frame;
        trace->tracer(lua, kind, getstr(source_of(frame.call)) + 1, event->currentline);
        return;
    }

    // Lua has no line event for what follows a call, though `x = f()` assigns only then. Whether f
    // returns, yields or fails under a pcall, some function returns before the line goes on.
    trace_next_frame(&frame);
    if (frame.call == trace->frame.call) return;
    trace->frame = frame;
    if (!frame.call) {
        trace->tracer(lua, SCRIPT_EVENT_LEAVE, NULL, 0);
        return;
    }

    lua_Debug caller = {.i_ci = frame.call};
    lua_getinfo(frame.thread, "Sl", &caller);
    trace->tracer(lua, SCRIPT_EVENT_RETURN, caller.source + 1, caller.currentline);
}

int script_depth(lua_State *lua) {
    int depth = 0;
    for (FrameCursor frame = script_of(lua)->trace.frame; frame.call && depth < SCRIPT_DEPTH_LIMIT;
         trace_next_frame(&frame))
        depth++;
    return depth;
}

bool script_call_aside(lua_State *lua, lua_CFunction function, void *argument, Failure *failure) {
    LineTrace *trace = &script_of(lua)->trace;
    trace->serial_mark = script_serial_mark(lua);
    int top = lua_gettop(lua);

    // Lua calls no hook from within one, and the time limit needs it to.
    lu_byte allowed_hooks = lua->allowhook;
    lua->allowhook = true;
    trace->is_muted = true;

    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);
    bool succeeded = lua_pcall(lua, 1, 0, 0) == LUA_OK;
    if (!succeeded && failure)
        failure_set(failure, "%s", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it failed");

    trace->is_muted = false;
    lua->allowhook = allowed_hooks;
    lua_settop(lua, top);
    script_serial_rewind(lua, trace->serial_mark);
    return succeeded;
}
