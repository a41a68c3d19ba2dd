// Tables and the scene's closures, seen alike: a closure's entries are its variables, by name.
// Every index here is absolute.
#pragma once

#include "script/rerun.h"

// Whether it is a closure of the scene's, or a table that is neither weak nor an engine's handle.
bool holder_test(const ScriptRerun *rerun, int index);
// Whether the function that is being run again made the object.
bool holder_is_new(const ScriptRerun *rerun, int index);
// Pushes a table's self, or a new table of a closure's variables, and returns its index. A
// top-level local counts only for the function that lists its file's locals.
int holder_push_entries(const ScriptRerun *rerun, int holder);
void holder_set(const ScriptRerun *rerun, int holder, int key, int value);
// 0 for anything but a closure of the scene's.
uint64_t holder_lineage(lua_State *lua, int index);
// Whether the closure at `live` has a variable for each of those of the one at `made`.
bool holder_has_variables_of(const ScriptRerun *rerun, int live, int made);

// A thing's label, or 0.
uint64_t holder_thing_label(const ScriptRerun *rerun, int index);
