// The Script: the part of the script's state that is outside the heap. vm.h has the part inside.
#pragma once

#include "script/source/bytecode.h"
#include "script/source/outline.h"
#include "script/vm/order.h"
#include "script/vm/pointer_map.h"
#include "script/vm/reads.h"
#include "script/vm/report.h"
#include "script/vm/trace.h"
#include "script/vm/vm.h"
#include "script/vm/watchdog.h"

#include <setjmp.h>

// A thread that waits in coroutine.resume. The list lives on the C stack.
typedef struct Resumer {
    lua_State *thread;
    struct Resumer *outer;
    bool is_closing; // it waits in coroutine.close instead
} Resumer;

typedef struct Profile Profile;
typedef struct Reload Reload;

// A run can be abandoned anywhere, so all working memory outside the heap hangs off this.
struct Script {
    ScriptHost host; // first, for script_context
    Heap *heap;
    Watchdog watchdog;
    LineTrace trace;
    Reads reads;
    jmp_buf abandon;
    Resumer *resumers;
    bool stopping;       // a limit is being reported
    size_t refused_size; // of the last allocation, if it failed

    ScriptError error;
    Report report;

    // Scratch, never in use while scene code runs.
    Buffer text, source, binary;
    ARRAY(OrderKey) keys;
    ARRAY(bool) kept_slots;
    BytecodeFunctions layout;
    SourceOutline outline, old_outline;
    PointerMap seen;

    // Each is private to its own sub-folder, and NULL until first used.
    Profile *profile;
    Reload *reload;
};

static inline Script *script_of(lua_State *lua) {
    return *(Script **)lua_getextraspace(lua);
}

static inline bool is_hosts_kind(lua_State *lua, int index) {
    const ScriptHost *host = &script_of(lua)->host;
    return host->is_kind && host->is_kind(lua, index);
}
