// What the files of this module share: the Script outside the heap, and the Vm inside it.
#pragma once

#include "script/inspect.h"
#include "script/program.h"
#include "script/source/bytecode.h"
#include "script/source/outline.h"
#include "script/table.h"
#include "script/vm/order.h"
#include "script/vm/pointer_map.h"
#include "script/vm/report.h"
#include "script/vm/watchdog.h"

#include <setjmp.h>

// A thread that waits in coroutine.resume. The list lives on the C stack.
typedef struct Resumer {
    lua_State *thread;
    struct Resumer *outer;
    bool is_closing; // it waits in coroutine.close instead
} Resumer;

typedef struct Reload Reload;

// A run can be abandoned anywhere, so all working memory outside the heap hangs off this.
struct Script {
    ScriptHost host; // first, for script_context
    Heap *heap;
    Watchdog watchdog;
    jmp_buf abandon;
    Resumer *resumers;
    bool stopping;       // a limit is being reported
    size_t refused_size; // of the last allocation, if it failed

    ScriptError error;
    Report report;
    ARRAY(ScriptNote) notes;
    ARRAY(ScriptCost) costs;

    // Scratch, never in use while scene code runs.
    Buffer text, source, binary;
    ARRAY(OrderKey) keys;
    BytecodeFunctions layout;
    Outline outline, old_outline;
    PointerMap seen;

    Reload *reload;
};

// Registry entries of this module.
typedef enum VmSlot {
    SLOT_API,          // the host's table of globals
    SLOT_LIBRARY,      // the sandboxed standard library, which each environment copies
    SLOT_PROGRAM,      // the program that `require` and `load` serve: see loader.h
    SLOT_LIVE_PROGRAM, // the same, except while staging
    SLOT_BASELINE,     // see record.h
    SLOT_NEXT_CACHE,   // sorted keys of the tables that `next` is going through
    SLOT_COUNT,
} VmSlot;

typedef struct Vm {
    Heap *heap;
    Script *script;
    Rng *rng;
    uint64_t next_serial;
    uint64_t first_scene_serial; // older objects are the engine's
    void *newest_object;
    size_t userdata_offsets[3]; // from object to payload, with 0, 1 and 2 user values
    int slots[SLOT_COUNT];
    uint32_t next_lineage;
    int top_level_depth;
    bool staging, in_lazy_module;
    bool replaying_sources; // staging the code that is already live
    lua_Integer epoch;      // os.time at the start of the game
    double load_clock;
} Vm;

static inline Script *script_of(lua_State *lua) {
    return *(Script **)lua_getextraspace(lua);
}

static inline Vm *vm_of(lua_State *lua) {
    void *vm;
    lua_getallocf(lua, &vm);
    return vm;
}

static inline void slot_push(lua_State *lua, VmSlot slot) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_of(lua)->slots[slot]);
}

// Pops the value, which is not nil.
static inline void slot_set(lua_State *lua, VmSlot slot) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, vm_of(lua)->slots[slot]);
}

// Pushes table[name], without metamethods, and returns its type.
static inline int raw_field(lua_State *lua, int table, const char *name) {
    table = lua_absindex(lua, table);
    lua_pushstring(lua, name);
    return lua_rawget(lua, table);
}

static inline bool is_hosts_kind(lua_State *lua, int index) {
    const ScriptHost *host = &script_of(lua)->host;
    return host->is_kind && host->is_kind(lua, index);
}

// Adds the profiler's pending samples to the user's nearest function, from `level` outwards.
void profile_sample(lua_State *lua, int level);
void reload_free(Reload *reload);
