// The merge's queue, for variables.c.
#pragma once

#include "script/rerun.h"

// An old table or closure goes by its serial, and the lists of top-level locals by this.
enum { MERGE_NAME_OF_LOCALS = 1 };

// Queues an old table or closure, with a table of the entries that the function left in it.
void merge_add_written(ScriptRerun *rerun, int after, int holder, uint64_t name);
