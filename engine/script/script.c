// The life of a Script, its protected entry, and its limits.
#include "script/script.h"

#include "script/program/chunk.h"
#include "script/stdlib/sandbox.h"
#include "script/vm/serial.h"
#include "script/vm/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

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

void script_set_time_limit(lua_State *lua, double seconds) {
    watchdog_arm(&script_of(lua)->watchdog, lua, seconds);
}

static void on_hook(lua_State *lua, lua_Debug *event) {
    Script *script = script_of(lua);
    watchdog_acknowledge(&script->watchdog, lua);
    if (script->stopping) return;
    script_poll(lua);
    // A function that is only now being called has not spent the time.
    if (script->watchdog.sampled) profile_sample(lua, event->event == LUA_HOOKCALL);
}

Script *script_create(Heap *heap, const ScriptHost *host) {
    assert(host->read_file);
    Script *script = memory_zeroed(sizeof *script);
    script->host = *host;
    script->heap = heap;
    script->watchdog.hook = on_hook;
    return script;
}

void script_destroy(Script *script) {
    if (!script) return;
    watchdog_free(&script->watchdog);
    reload_free(script->reload);
    buffer_free(&script->report.text);
    buffer_free(&script->text);
    buffer_free(&script->source);
    buffer_free(&script->binary);
    outline_free(&script->outline);
    outline_free(&script->old_outline);
    pointer_map_free(&script->seen);
    free(script->notes.items);
    free(script->costs.items);
    free(script->keys.items);
    free(script->layout.items);
    free(script);
}

static void fail_for_memory(Script *script) {
    Failure failure;
    describe_memory_limit(script, &failure);
    report_limit(script, SCRIPT_ERROR_MEMORY, failure.message);
}

static bool call_protected(Script *script, lua_State *lua, lua_CFunction function, void *argument) {
    lua_settop(lua, 0);
    lua_pushcfunction(lua, report_handler);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);
    int status = lua_pcall(lua, 1, 0, 1);
    lua_settop(lua, 0);
    if (status == LUA_OK) return true;
    script->watchdog.thread = NULL;
    if (status == LUA_ERRMEM)
        fail_for_memory(script);
    else if (!script->report.receiver)
        report_limit(script, SCRIPT_ERROR_RUNTIME, "stack overflow");
    else
        script->error = script->report.error;
    return false;
}

bool script_run(Script *script, lua_State *lua, lua_CFunction function, void *argument,
                double seconds) {
    assert(!script->watchdog.thread);
    script->resumers = NULL;
    script->stopping = false;
    script->refused_size = 0;
    script->report.receiver = NULL;
    if (setjmp(script->abandon) != 0) {
        script->watchdog.thread = NULL;
        return false;
    }
    watchdog_arm(&script->watchdog, lua, seconds);
    bool succeeded = call_protected(script, lua, function, argument);
    script->watchdog.thread = NULL;
    return succeeded;
}

const ScriptError *script_error(const Script *script) {
    return &script->error;
}

static int open_state(lua_State *lua) {
    Vm *vm = vm_of(lua);
    serial_calibrate(lua);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        lua_pushboolean(lua, false);
        vm->slots[slot] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    sandbox_open(lua);
    return 0;
}

lua_State *script_boot(Script *script, Rng *rng) {
    Vm *vm = heap_alloc(script->heap, sizeof *vm);
    if (vm) *vm = (Vm){.heap = script->heap, .script = script, .rng = rng, .next_serial = 1};
    lua_State *lua = vm ? lua_newstate(serial_allocate, vm) : NULL;
    if (!lua) {
        fail_for_memory(script);
        return NULL;
    }
    *(Script **)lua_getextraspace(lua) = script;
    return script_run(script, lua, open_state, NULL, 0) ? lua : NULL;
}

void script_load_library(lua_State *lua, const char *name, const char *source, size_t size) {
    const char *chunk_name = lua_pushfstring(lua, "=" CHUNK_ENGINE_PREFIX "%s", name);
    if (luaL_loadbufferx(lua, source, size, chunk_name, "t") != LUA_OK) lua_error(lua);
    lua_remove(lua, -2);
}
