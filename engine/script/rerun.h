// Running a function again in a live game, and keeping only what an edit has changed.
//
// It is a three-way merge. The old code runs on a throw-away copy of the game, and what it leaves
// is noted as a set of facts: hashes of "this entry has this value". Then the new code runs. An
// entry whose fact is in the set was not edited, and gets its live value back.
//
//     script_rerun_begin(lua, &rerun);
//     script_rerun_watch(&rerun, &reach);
//     ... call the function, and identify the things that it made ...
//     script_rerun_add_variables(&rerun);
//     script_rerun_walk(&rerun);             // notes facts, or merges by them
//     script_rerun_redirect(&rerun, roots);  // after a merge
//
// A "thing" is an object of the host's, such as a body, which the host matches for itself. Tables
// and closures that the function makes are matched here, by the path that leads to them.
#pragma once

#include "script/reach.h"

// A set of hashes, outside the heap. Zero is an empty one; free `items`.
typedef struct ScriptFacts {
    uint64_t *items;
    size_t count, capacity;
} ScriptFacts;

// One live value that a merge has replaced. All but `owner` are stack indices.
typedef struct ScriptChange {
    lua_Integer owner; // as given to script_rerun_add; 0 for a variable
    int root;          // the key of the field or variable that it lies in
    int key, from, to;
    bool was_live; // play had changed it
} ScriptChange;

typedef struct ScriptRerun {
    ScriptFacts *facts;
    // NULL while the facts are being noted. It must leave the stack as it was.
    void (*changed)(void *context, const ScriptChange *change);
    void *context;

    // The rest is private.
    lua_State *lua;
    uint64_t mark; // the serial from which objects are the function's
    lua_Integer queued;
    int things;  // thing -> its label, or 0 until it is identified
    int aliases; // new object -> the live one that it stands for
    int names;   // new table or closure -> the hash of its path
    int before;  // old table or closure -> its entries before the run
    int shared;  // the id of each top-level local -> the function that lists it
    int digests; // by depth, new object -> its digest
    int queue;
} ScriptRerun;

// Pushes its working tables, which must stay until the end.
void script_rerun_begin(lua_State *lua, ScriptRerun *rerun);
// Copies the scene's variables and what they hold, to see afterwards what the function wrote.
// `reach` is the function's, in the game as it is now, and spares copying the tables outside it.
void script_rerun_watch(ScriptRerun *rerun, const ScriptReach *reach);

// Says that the object at `made` is a thing, and stands for the one at `kept`, which may be itself.
// With 0 for `kept`, that is not known yet.
void script_rerun_identify(ScriptRerun *rerun, int made, int kept);
// Hashes a value so that it can be compared across a reload: old objects and things by identity,
// and new tables and closures by their contents, `depth` levels down.
uint64_t script_rerun_digest(ScriptRerun *rerun, int index, int depth);
// Pushes the live object that a value stands for, or else the value.
void script_rerun_push_alias(const ScriptRerun *rerun, int index);

// These queue what is to be merged: whatever the function wrote to, which gets its live entries
// back; and the tables of the fields of a thing, as it was made and as it is (0 if only noting).
void script_rerun_add_variables(ScriptRerun *rerun);
void script_rerun_add(ScriptRerun *rerun, int thing, int made, int live, lua_Integer owner);
void script_rerun_walk(ScriptRerun *rerun);

// Replaces each new object that stands for a live one, in all that the scene's variables and the
// list at `roots` reach.
void script_rerun_redirect(ScriptRerun *rerun, int roots);
