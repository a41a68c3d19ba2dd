// Ends a run that is past a limit, in a way that a scene cannot catch.
#include "script/vm/limits.h"

#include "script/vm/state.h"

// Leaves by a route that knows nothing of pcall. Lua's own bookkeeping is left in mid-call.
static _Noreturn void abandon(lua_State *lua, ScriptErrorKind kind, const char *message) {
    Script *script = script_of(lua);
    if (!script->stopping) {
        script->stopping = true;
        report_limit(script, kind, message);
    }
    longjmp(script->abandon, 1);
}

void script_stop(lua_State *lua, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    abandon(lua, SCRIPT_ERROR_LIMIT, message);
}

static void describe_memory_limit(const Script *script, Failure *failure) {
    failure_set(failure, "out of memory: the scene needs more than its %zu MB (--memory raises it)",
                heap_limit(script->heap) >> 20);
}

void script_stop_for_memory(lua_State *lua) {
    Failure failure;
    describe_memory_limit(script_of(lua), &failure);
    abandon(lua, SCRIPT_ERROR_MEMORY, failure.message);
}

void script_poll(lua_State *lua) {
    Watchdog *watchdog = &script_of(lua)->watchdog;
    if (!watchdog_expired(watchdog)) return;
    Failure failure;
    failure_set(&failure,
                "still running after %g s: an endless loop? (--time-limit raises the limit)",
                watchdog->limit);
    abandon(lua, SCRIPT_ERROR_TIME, failure.message);
}

void script_pause_time_limit(lua_State *lua) {
    watchdog_pause(&script_of(lua)->watchdog);
}

void script_resume_time_limit(lua_State *lua) {
    watchdog_resume(&script_of(lua)->watchdog);
}

void limits_report_memory(Script *script) {
    Failure failure;
    describe_memory_limit(script, &failure);
    report_limit(script, SCRIPT_ERROR_MEMORY, failure.message);
}
