// Hot reload is a three-way merge of object graphs:
//
//   staged    what the files' top level makes now, run afresh in an environment of its own
//   baseline  what the top level made last time, before play changed it (program/baseline.h)
//   live      the running game, whose objects are the "old" ones
//
// Where staged differs from baseline, the user has made an edit, and the live game takes it.
// Everything else in the live game stays. steps.h lists the steps, and this is what they share.
//
// Nothing that a scene can observe may depend on lua_next's order or on an address.
#pragma once

#include "script/program.h"
#include "script/program/chunk.h"
#include "script/reload/direct.h"
#include "script/reload/numbering.h"
#include "script/vm/raw.h"
#include "script/vm/state.h"

enum { RELOAD_NAME_SIZE = 96, RELOAD_NOTE_LIMIT = 8 };

// A node of the staged graph. Nodes are numbered from 1, and a parent comes before its children.
// Node 0 is all zeros and stands for none, so it can be read without a check.
typedef struct StagedObject {
    // From the survey.
    int type;
    bool is_code;           // one of the scene's closures
    bool is_flat;           // it is not code, holds no objects, and is not a table with a metatable
    uint32_t birth;         // its serial, without SERIAL_STAGED
    uint32_t parent;        // through which it was first reached; 0 for a root
    uint32_t second_parent; // the next to hold it, whose key is Reload.keys[-node]; or 0
    // The outermost list through whose items it was reached, if it has no other way in.
    uint32_t list;

    // From pairing.
    uint32_t partner;       // the old object that it stands for: a place in Reload.olds, or 0
    uint32_t last_proposal; // the old object last proposed for it, likewise
    bool last_was_in_step;
    bool is_untouched; // flat, the same as its partner's baseline, and left alone by the merge
    int64_t shift;     // how much later it was born than its partner

    // From the merge.
    bool has_edited_fields;
    bool has_edited_items;
    bool is_edited_within; // it is a list whose items are the same tables, with other contents

    // From the notes.
    bool goes_by_second_name; // play has put something else under its first

    // From the swap.
    bool is_shared; // the game holds it somewhere else than where it was defined
} StagedObject;

typedef enum PlayMarks { MARKS_UNKNOWN, MARKS_NONE, MARKS_SOME } PlayMarks;

// An object of the old baseline. Like nodes, they are numbered from 1, and 0 stands for none.
typedef struct OldObject {
    uint32_t birth;  // 0 until reload_old_birth has read it
    uint32_t node;   // that stands for it, or 0
    bool is_held;    // by the game after the swap; not kept for the partners of untouched nodes
    bool is_skipped; // by the swap, as a leaf
    uint8_t marks;   // PlayMarks: whether play has changed it, or what only it holds
} OldObject;

// One run of a file's top level, in the old program or the staged one.
typedef struct FileRun {
    uint32_t first_birth, end_birth; // of what it made, and the files that it required made
    uint32_t outer;                  // the run that required it, numbered from 1; or 0
    uint64_t path_hash;
    const void *result; // the address of the object that it returned, or NULL
    bool is_swapped;    // out of the old program, or into the staged one: see modules.h
} FileRun;

typedef ARRAY(FileRun) FileRuns; // by first birth

// An old object that may be what a node stands for.
typedef struct Proposal {
    uint32_t doubt; // 0 for the likeliest
    uint32_t birth; // the node's
    uint32_t node;
    uint32_t old; // a place in Reload.olds
    uint64_t old_serial;
    bool is_alike; // in every entry
} Proposal;

// An upvalue of a staged closure, and the upvalue of an old closure that is the same variable.
typedef struct VariablePair {
    uint32_t node, old;
    int upvalue, old_upvalue;
} VariablePair;

// A function of the latest source.
typedef struct SourceFunction {
    ChunkIdentity identity;
    lua_Integer file; // its place in Reload.files
    size_t index;     // among that file's functions
    size_t origins;   // from 1, where its upvalues start in Reload.origins, once it has a factory
    bool is_held;     // by the game, and not only where it was defined
} SourceFunction;

// A value that the merge has changed: a variable or field of `node`, or with no name its items.
typedef struct ValueChange {
    uint32_t node;
    bool is_edit;      // and not only reset along with an edited list
    bool is_displaced; // play has put something else where the source has the node
    char name[RELOAD_NAME_SIZE];
    char path[RELOAD_NAME_SIZE];
    char text[3 * RELOAD_NAME_SIZE];
} ValueChange;

// How many changes of one sort have been noted, and how many have been left out.
typedef struct NoteTally {
    size_t noted, left_out;
} NoteTally;

// A place where the source uses a name.
typedef struct Mention {
    uint64_t name;
    uint32_t function; // in Reload.uses
} Mention;

// When a function of the latest source can run.
typedef struct FunctionUse {
    uint64_t name;
    uint32_t parent; // in Reload.uses
    bool is_within_function, is_named, is_held;
    bool is_for_start; // it runs only when the game starts
} FunctionUse;

// A limit can end a reload anywhere, so all the memory of its steps hangs off this.
struct Reload {
    lua_State *lua;
    bool is_rehearsal; // of the code that is already live: only the baseline changes
    uint64_t first_serial, end_serial; // the range that adopted objects are numbered in
    bool has_new_objects;

    // Stack indices of tables, which last through all the steps.
    int old_program;
    int objects;   // node -> the staged object
    int copies;    // node -> its contents, as in baseline.h; a staged table is its own copy
    int keys;      // node -> its key in its parent
    int olds;      // the old baseline's list of objects
    int baselines; // and its list of their copies
    int files;     // a list of the latest file tables
    int moved;     // the lineage of a function that has moved to another file -> its new one
    int factories; // lineage -> a function that makes blank closures

    // olds.c
    ARRAY(OldObject) old_objects; // by place in Reload.olds
    Numbering place_of;           // old object -> that place

    // modules.c
    FileRuns runs, old_runs;

    // survey.c
    ARRAY(StagedObject) nodes;
    Numbering node_of;       // staged object -> node
    ARRAY(uint32_t) waiting; // nodes to come back to; pair.c uses it again

    // pair.c
    // A long list's proposals come in order, and wait in line. The others are in a binary heap.
    ARRAY(Proposal) line, proposals;
    size_t line_taken;
    ARRAY(VariablePair) variables;
    PointerMap variable_of, old_variable_of; // upvalue id -> 1 + a place in `variables`

    // moves.c and losses.c
    PointerMap settled; // the ids of unpaired old variables that became globals, or were looked at

    // code.c
    ARRAY(SourceFunction) codes; // sorted by lineage
    ARRAY(uint8_t) origins;      // see chunk_top_level_local

    // notes.c
    ARRAY(ValueChange) changes;
    NoteTally edits, losses; // a loss is a change that costs live state
    ARRAY(ScriptNote) notes; // these outlast the reload

    // restart.c
    ARRAY(Mention) mentions;
    ARRAY(FunctionUse) uses;
};

void reload_free(Reload *reload);

static inline StagedObject *reload_node(const Reload *reload, uint32_t node) {
    return &reload->nodes.items[node];
}

// The node of the value at `index`, or 0.
static inline uint32_t reload_node_of(Reload *reload, int index) {
    return numbering_find(&reload->node_of, direct_address(reload->lua, index));
}

static inline OldObject *reload_old(const Reload *reload, uint32_t place) {
    return &reload->old_objects.items[place];
}

// The place in Reload.olds of the value at `index`, or 0.
static inline uint32_t reload_place_of(Reload *reload, int index) {
    return numbering_find(&reload->place_of, direct_address(reload->lua, index));
}

// The node that stands for the old value at `index`, or 0.
static inline uint32_t reload_partner_of(Reload *reload, int index) {
    return reload_old(reload, reload_place_of(reload, index))->node;
}

// Replaces a staged object on top by its partner, if it has one.
static inline void reload_to_old(Reload *reload) {
    uint32_t partner = reload_node(reload, reload_node_of(reload, -1))->partner;
    if (!partner) return;
    lua_rawgeti(reload->lua, reload->olds, partner);
    lua_remove(reload->lua, -2);
}

// Stack indices of a paired object's three versions, which stand in this order.
typedef struct Versions {
    int staged;   // the node's copy
    int live;     // its partner
    int baseline; // the partner's copy
} Versions;

static inline Versions reload_push_versions(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    uint32_t partner = reload_node(reload, node)->partner;
    lua_rawgeti(lua, reload->copies, node);
    lua_rawgeti(lua, reload->olds, partner);
    lua_rawgeti(lua, reload->baselines, partner);

    int top = lua_gettop(lua);
    return (Versions){.staged = top - 2, .live = top - 1, .baseline = top};
}
