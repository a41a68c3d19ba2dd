// Proves that a reload has not changed what a function would do, without calling it.
//
// A function can depend only on what it reaches: its code, its upvalues, the globals that it names,
// and whatever those hold. So one digest of all that, before and after the reload, settles it.
// Lines do not count. The answer errs one way only: it may fail to prove what is so.
//
//     script_reach(lua, root, &rules, &before);
//     script_reload(lua);
//     script_reach(lua, root, &rules, &after);
//     if (script_reach_compare(&before, &after)) line = script_reach_new_line(&before, path, line);
#pragma once

#include "script/script.h"

// Each list ends with NULL.
typedef struct ReachRules {
    // Functions of the root, and of kinds, that the host will not call meanwhile. Each counts only
    // if its name is reached as a string.
    const char *const *root_callbacks, *const *kind_callbacks;
    // Built-in functions that depend on more than their arguments. Reaching one ends the proof.
    const char *const *opaque_globals;
    // Pushes a list that goes with a kind though its table does not hold it, or nil.
    void (*push_list_of_kind)(lua_State *lua, int kind);
} ReachRules;

// A call in the code that was reached.
typedef struct ReachedCall {
    uint64_t path_hash;
    uint32_t lineage, instruction;
    int line, new_line;
} ReachedCall;

// It is outside the heap, and starts as zero.
typedef struct ScriptReach {
    uint64_t digest;
    bool is_unknown; // it reaches what cannot be followed, such as a coroutine or a weak table
    ARRAY(ReachedCall) calls;
    ARRAY(void *) queue; // all that was reached, unless `is_unknown`
} ScriptReach;

// Follows the table at `root`. It changes nothing in the game.
void script_reach(lua_State *lua, int root, const ReachRules *rules, ScriptReach *reach);
// Whether the two are the same, and each line of `before` with a call on it is still one line.
bool script_reach_compare(ScriptReach *before, ScriptReach *after);
// Once they are: where such a line is now, or 0 if it was not reached.
int script_reach_new_line(const ScriptReach *before, const char *path, int line);
void script_reach_free(ScriptReach *reach);
