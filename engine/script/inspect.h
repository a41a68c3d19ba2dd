// Looking at a scene without running its code or changing its logical state. What takes a
// lua_State is for use inside script_run.
#pragma once

#include "script/script.h"

// Hashes the globals, every file's top-level locals, the `roots` values on top of the stack (which
// it pops), and all that they reach, closures' variables and coroutines' locals included. Code,
// lines, serials, addresses and the contents of weak tables are left out.
void script_hash(lua_State *lua, int roots, Hasher *hasher);

// Hashes a value by its contents, `depth` tables down, to tell whether an edit has changed it.
// All functions count as alike.
void script_fingerprint(lua_State *lua, int index, int depth, Hasher *hasher);
// The same, but it tells one function from another, through all its edits, and each coroutine.
void script_fingerprint_with_code(lua_State *lua, int index, int depth, Hasher *hasher);

// Sums the entries of the variables, of the tables near them, and of the list of tables at `roots`.
// The difference between a sum before some code, taken at the serial `mark`, and one after it,
// stands for what the code did to them, and can be compared across a reload.
uint64_t script_sum(lua_State *lua, int roots, uint64_t mark);

// Appends a value as `{ 1, 2, name = "x", inner = {...} }`, opening tables to `depth` levels and
// stopping at about `size` bytes. It never allocates in the heap, and never raises.
void script_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text);

typedef struct ScriptVariable {
    const char *name;
    const char *file; // NULL for a global
    bool in_main_file;
    int holder, upvalue; // a local is this upvalue of the function at that stack index
} ScriptVariable;

// Calls `visit` with each variable's value on top of the stack, where it must stay: the main
// file's top-level locals in order, then each module's, then the globals that the scene made.
typedef void ScriptVisitor(lua_State *lua, const ScriptVariable *variable, void *context);
void script_each_variable(lua_State *lua, ScriptVisitor *visit, void *context);

// Pushes a list of the paths of the files that the scene has loaded, the main one first.
void script_push_files(lua_State *lua);

typedef struct ScriptCost {
    char file[SCRIPT_PATH_SIZE];
    int line; // where the function starts
    char function[80];
    double seconds; // of CPU time, in it and in the engine functions that it called
} ScriptCost;

// Starts the sampling profiler afresh, or stops it. Call these between runs.
void script_profile(Script *script, bool enabled);
// The user's functions, costliest first. Valid until the next run.
const ScriptCost *script_costs(Script *script, size_t *count);
