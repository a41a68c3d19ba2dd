// What the steps of a reload share. In order, they:
//
//   reload.c         run the files again in a staging environment
//   reload_survey.c  list the objects that this made, each a StagedObject
//   reload_pair.c    decide which of the live objects each one stands for, with reload_moves.c
//                    and reload_renames.c
//   reload_merge.c   give the live ones whatever differs from the record of the last top level
//   reload_swap.c    replace, wherever they are held, staged objects by their live partners and old
//                    functions by new ones (reload_code.c)
//   reload_notes.c   tell the user, with reload_restart.c
//
// Nothing that a scene can observe may depend on lua_next's order or on an address.
#pragma once

#include "script/program.h"
#include "script/program/chunk.h"
#include "script/vm/raw.h"
#include "script/vm/state.h"

enum { RELOAD_NAME_SIZE = 96, RELOAD_NOTE_LIMIT = 8 };

// A staged object. Nodes are numbered from 1, and a parent comes before its children.
typedef struct StagedObject {
    int type;
    bool is_code;      // one of the scene's closures
    bool is_flat;      // it is not code, holds no objects, and is not a table with a metatable
    bool is_untouched; // flat, and the same as its partner was
    uint32_t birth;
    uint32_t parent;        // through which it was first reached; 0 for a root
    uint32_t second_parent; // whose key is at minus the node in Reload.keys; or 0
    // The outermost list through whose items it was reached, if it has no other way in.
    uint32_t list;
    uint32_t partner;       // its place in Reload.olds, or 0
    uint32_t last_proposal; // likewise
    bool last_was_in_step;
    int64_t shift; // how much later it was born than its partner
    uint8_t edits;
    bool is_edited_within; // it is a list whose items are the same tables, with other contents
    bool is_shared;        // the game holds it somewhere else than where it was defined
} StagedObject;

// An old object that may be what a node stands for.
typedef struct Proposal {
    uint32_t doubt; // 0 for the likeliest
    uint32_t birth, node, old;
    uint64_t old_serial;
} Proposal;

// A variable of a staged closure that is one of an old closure.
typedef struct Cell {
    uint32_t node, old;
    int upvalue, old_upvalue;
} Cell;

// A function of today's source.
typedef struct Code {
    ChunkIdentity identity;
    lua_Integer file; // its place in Reload.files
    size_t index;     // among that file's functions
    size_t origins;   // from 1, where its upvalues start in Reload.origins, once it has a factory
    bool is_held;     // by the game, and not only where it was defined
} Code;

// An edited value: a variable or field of `node`, or with no name that list's items.
typedef struct Change {
    uint32_t node;
    char name[RELOAD_NAME_SIZE];
    char path[RELOAD_NAME_SIZE];
} Change;

// A use of a name in the source.
typedef struct Mention {
    uint64_t name;
    uint32_t function; // in Reload.uses
} Mention;

typedef struct Use {
    uint64_t name;
    uint32_t parent;
    bool is_within_function, is_named, is_held, is_for_start;
} Use;

struct Reload {
    lua_State *lua;
    bool is_rehearsal; // of the code that is already live: only the record changes
    uint64_t first_serial, end_serial;
    bool has_new_objects;

    // Stack indices. Lists by node, where a staged table stands as its own copy (see record.h):
    int objects, copies, keys;
    int olds, initials; // lists of the old objects that have been proposed, and of their copies
    int old_program, old_record, files, factories;

    ARRAY(StagedObject) nodes;
    uint32_t old_count;
    PointerMap node_of, partner_of; // from staged objects; from old ones
    ARRAY(uint32_t) waiting;
    // A long list's proposals come in order, and wait in line. The others are in a binary heap.
    ARRAY(Proposal) line, proposals;
    size_t line_taken;
    ARRAY(Cell) cells;
    PointerMap cell_of, old_cells; // from upvalue ids, to a place in `cells` + 1
    ARRAY(Code) codes;             // by lineage
    ARRAY(uint8_t) origins;        // see chunk_top_level_local
    ARRAY(Change) changes;
    size_t change_count; // with those past the limit
    ARRAY(Mention) mentions;
    ARRAY(Use) uses;
    ARRAY(ScriptNote) notes;
};

static inline StagedObject *reload_node(const Reload *reload, uint32_t node) {
    return &reload->nodes.items[node];
}

// The node of the value at `index`, or 0.
static inline uint32_t reload_node_of(const Reload *reload, int index) {
    if (lua_type(reload->lua, index) < LUA_TTABLE) return 0;
    return (uint32_t)pointer_map_get(&reload->node_of, lua_topointer(reload->lua, index));
}

// The node that stands for the old value at `index`, or 0.
static inline uint32_t reload_partner_of(const Reload *reload, int index) {
    if (lua_type(reload->lua, index) < LUA_TTABLE) return 0;
    return (uint32_t)pointer_map_get(&reload->partner_of, lua_topointer(reload->lua, index));
}

// Whether the key at `index` is that of an item in a list of `length`.
static inline bool is_item_key(lua_State *lua, int index, lua_Integer length) {
    return lua_isinteger(lua, index) && lua_tointeger(lua, index) >= 1 &&
           lua_tointeger(lua, index) <= length;
}

// The number of items up to the first nil. Unlike `#`, it does not depend on the table's layout.
static inline lua_Integer count_items(lua_State *lua, int table) {
    lua_Integer count = 0;
    for (; lua_rawgeti(lua, table, count + 1) != LUA_TNIL; count++) lua_pop(lua, 1);
    lua_pop(lua, 1);
    return count;
}

void reload_free(Reload *reload);
void reload_survey(Reload *reload);
// Appends how the source would write a node's key at `key`, or with 0 the node: `config.speed`.
void reload_write_path(Reload *reload, uint32_t node, int key, Buffer *text);
// The same for the second way in which a node was reached. It appends nothing if there is none.
void reload_write_second_path(Reload *reload, uint32_t node, Buffer *text);
// Pushes program.files[path][field] of the old program, or nil, and returns its type.
int reload_push_old_file_field(Reload *reload, const char *path, const char *field);

void reload_pair(Reload *reload);
// Pairs a staged closure's variable with the one of that name in the closure at `old`.
void reload_pair_variable(Reload *reload, uint32_t node, int upvalue, int old);
// Once each file's top-level locals are paired with its old ones, and before the globals are.
void reload_find_moves(Reload *reload);
// Pushes a list in which each staged kind that is an old one under a new name is followed by that
// one, and returns their number. It looks only at those without a partner.
lua_Integer reload_find_renames(Reload *reload);
// Pushes what the record has of an old object's contents.
void reload_push_initial(Reload *reload, int old);
// Pushes a paired node's copy, its partner, and that one's copy. Returns the index of the first.
int reload_push_pair(Reload *reload, uint32_t node);
// Whether a staged value is the old one over again.
bool reload_is_same(Reload *reload, int staged, int old);
// Replaces a staged object on top by its partner, if it has one.
void reload_to_old(Reload *reload);

void reload_merge(Reload *reload);

void reload_list_code(Reload *reload);
// NULL if today's source has no such function.
Code *reload_find_code(const Reload *reload, uint32_t lineage);
// Makes a staged closure's variables those of the live game.
void reload_join_cells(Reload *reload, int closure);
// Pushes today's version of an old closure, or else returns false and may note why not.
bool reload_push_upgraded(Reload *reload, int closure, bool may_note);
// Notes a coroutine's frame, with "S" filled in, if its function has been edited.
void reload_note_frame(Reload *reload, const lua_Debug *frame);

// It also makes the new record.
void reload_swap(Reload *reload);

// Keeps the earliest few of each kind by file and line, once each. `file` may be NULL.
void reload_note(Reload *reload, ScriptNoteKind kind, const char *file, int line,
                 const char *format, ...) PRINTF_LIKE(5, 6);
// Notes that a node's key at `key` (0 for its items) was edited, from one value to another.
void reload_note_change(Reload *reload, uint32_t node, int key, int before, int after);
void reload_note_loss(Reload *reload, const char *variable);
void reload_note_restarts(Reload *reload);
void reload_finish_notes(Reload *reload);
