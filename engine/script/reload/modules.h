// Which file made each object, so that one module is not given the state of another.
//
// State follows its code from one file to the next: when a module is split, merged or renamed. But
// after `require "level1"` is edited to `require "level2"`, no code has moved, however alike the
// two are. A file is swapped out if a save stops requiring it, leaves its definitions in it, and
// starts requiring another, which is swapped in.
#pragma once

#include "script/reload/reload.h"

// How the files that made a node and an old object are related, the best reason to pair them first.
typedef enum Kinship {
    KINSHIP_SAME_FILE,
    KINSHIP_OTHER_FILE,
    KINSHIP_OTHER_MODULE, // the old object is what another file returned
    KINSHIP_NONE,         // one file is swapped for the other
} Kinship;

// Fills Reload.runs and Reload.old_runs, and resets the globals of the files that are swapped out.
void reload_compare_modules(Reload *reload);
// `old` is a place in Reload.olds.
Kinship reload_kinship(Reload *reload, uint32_t node, uint32_t old);
// Whether a file among Reload.old_runs is swapped out, or one among Reload.runs is swapped in.
bool reload_is_swapped(const FileRuns *runs, const char *path);
// Whether a program has a file. Its slot is that of the staged or of the live one.
bool reload_has_file(lua_State *lua, VmSlot slot, const char *path);
