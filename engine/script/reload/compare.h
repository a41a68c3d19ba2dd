// Compares staged values with old ones. Old objects count as the baseline has them, so what play
// has done to them since is never taken for an edit. Arguments are absolute stack indices, unless
// it says otherwise.
#pragma once

#include "script/reload/reload.h"

// Pushes an old object's baseline copy; or returns false if it has none, and so cannot be paired.
bool reload_push_baseline_if_any(Reload *reload, int old);
// Pushes that copy, or else an empty table. The index may be relative.
void reload_push_baseline(Reload *reload, int old);

// Whether a staged value could stand for an old one. A table or a function of the scene's can be
// edited, so it may differ in any way. Other objects are values, and must hold the same: a vec, a
// sound, a coroutine of a certain function.
bool reload_resembles(Reload *reload, int staged, int old);
// The share of two copies' entries that resemble each other, from 0 to 1.
double reload_likeness(Reload *reload, int copy, int baseline);
// Whether a staged value is the old one over again, by the pairs so far. Indices may be relative.
bool reload_is_same(Reload *reload, int staged, int old);
