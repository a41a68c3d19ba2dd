// Finds an old object's place in the old baseline, and its copy there.
#pragma once

#include "script/reload/reload.h"

// Pushes the baseline's two lists as Reload.olds and Reload.baselines, and indexes them.
void reload_push_olds(Reload *reload);
// Adds the object at an absolute index, and returns its place. Pops its copy.
uint32_t reload_add_old(Reload *reload, int old);
// The place of the value at an absolute index; or 0 if it has no copy, and so cannot be paired.
uint32_t reload_find_old(Reload *reload, int old);
// The same, but an object without a copy is given an empty one.
uint32_t reload_find_or_add_old(Reload *reload, int old);
uint32_t reload_old_birth(Reload *reload, uint32_t place);
// Pushes the copy of the object at `old`, which may be relative.
void reload_push_baseline(Reload *reload, int old);
