// The life of a Script, and the protected call through which all Lua runs.
#include "script/script.h"

#include "script/hints/hints.h"
#include "script/inspect/profile.h"
#include "script/reload/reload.h"
#include "script/stdlib/sandbox.h"
#include "script/vm/limits.h"
#include "script/vm/serial.h"
#include "script/vm/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void on_hook(lua_State *lua, lua_Debug *event) {
    Script *script = script_of(lua);
    bool is_traced = script->trace.tracer && !script->stopping;
    if (is_traced && (event->event == LUA_HOOKLINE || event->event == LUA_HOOKRET)) {
        trace_event(lua, event);
        return;
    }

    watchdog_acknowledge(&script->watchdog, lua);
    if (is_traced) trace_attach(lua);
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
    script->report.explainer = &HINTS_EXPLAINER;
    return script;
}

void script_destroy(Script *script) {
    if (!script) return;
    watchdog_free(&script->watchdog);
    reload_free(script->reload);
    profile_free(script->profile);

    buffer_free(&script->report.text);
    buffer_free(&script->text);
    buffer_free(&script->source);
    buffer_free(&script->binary);
    outline_free(&script->outline);
    outline_free(&script->old_outline);
    pointer_map_free(&script->seen);
    free(script->keys.items);
    free(script->kept_slots.items);
    free(script->layout.items);
    free(script);
}

static bool call_protected(Script *script, lua_State *lua, lua_CFunction function, void *argument) {
    lua_settop(lua, 0);
    lua_pushcfunction(lua, report_handler);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);
    int status = lua_pcall(lua, 1, 0, 1);
    lua_settop(lua, 0);
    if (status == LUA_OK) return true;

    // Lua skips the handler when it runs out of memory, and when the handler has no stack left.
    script->watchdog.thread = NULL;
    if (status == LUA_ERRMEM)
        limits_report_memory(script);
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
    script->trace.frame.call = NULL;
    script->reads = (Reads){0};
    script->stopping = false;
    script->refused_size = 0;
    script->report.receiver = NULL;

    // A limit jumps back to here.
    if (setjmp(script->abandon) != 0) {
        script->watchdog.thread = NULL;
        return false;
    }

    bool is_traced = script->trace.tracer != NULL;
    watchdog_arm(&script->watchdog, lua, is_traced ? seconds * TRACE_TIME_FACTOR : seconds);
    if (is_traced) trace_attach(lua);
    bool succeeded = call_protected(script, lua, function, argument);
    script->watchdog.thread = NULL;
    return succeeded;
}

bool script_try(lua_State *lua) {
    int handler = lua_gettop(lua);
    lua_pushcfunction(lua, report_handler);
    lua_insert(lua, handler);
    int status = lua_pcall(lua, 0, 0, handler);
    lua_remove(lua, handler);
    return status == LUA_OK;
}

const ScriptError *script_error(const Script *script) {
    return &script->error;
}

static int open_state(lua_State *lua) {
    Vm *vm = vm_of(lua);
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
        limits_report_memory(script);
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
