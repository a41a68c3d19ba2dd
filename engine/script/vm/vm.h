// The part of the script's state that is inside the heap, and so is saved and restored with it.
#pragma once

#include "script/script.h"

// Registry entries of this module.
typedef enum VmSlot {
    SLOT_API,          // the host's table of globals
    SLOT_LIBRARY,      // the sandboxed standard library, which each environment copies
    SLOT_PROGRAM,      // the program that `require` and `load` serve: see program/loader.h
    SLOT_LIVE_PROGRAM, // the same, except while staging
    SLOT_BASELINE,     // see program/baseline.h
    SLOT_IO,           // the `io` that all programs share
    // A metatable that a scene does not see: see stdlib/sandbox.c.
    SLOT_PACKAGE_METATABLE,
    SLOT_COUNT,
} VmSlot;

enum { NURSERY_SIZE = 256 };

// See nursery.c. It means nothing unless Lua's `nurseryowner` is set.
typedef struct Nursery {
    struct Udata *ring[NURSERY_SIZE];
    unsigned count, next;
} Nursery;

typedef struct Vm {
    Heap *heap;
    Script *script;
    Rng *rng;
    uint64_t next_serial;
    uint64_t first_scene_serial; // older objects are the engine's
    int slots[SLOT_COUNT];
    uint32_t next_lineage;
    int top_level_depth;
    bool staging, in_lazy_module;
    bool replaying_sources; // staging the code that is already live
    lua_Integer epoch;      // os.time at the start of the game
    double load_clock;

    // For keys.c and iterate.c. The registry holds the tables.
    struct Table *key_lists;   // weak table -> its last key list
    struct Table *traversals;  // weak table -> the key list that `next` is going through
    struct Table *weak_values; // the metatable of key lists
    size_t traversal_position; // where the last step of `next` ended, in whichever list
    lua_CFunction ipairs_iterator;

    Nursery nursery;

    // For collector.c.
    int deferred_cycles;
    bool awaits_frame;
} Vm;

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
