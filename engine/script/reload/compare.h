// Compares staged values with old ones. Old objects count as the baseline has them, so what play
// has done to them since is never taken for an edit. Arguments are absolute stack indices, unless
// it says otherwise.
#pragma once

#include "script/reload/reload.h"

// Whether a staged value could stand for an old one. A table or a function of the scene's can be
// edited, so it may differ in any way. Other objects are values, and must hold the same: a vec, a
// sound, a coroutine of a certain function.
bool reload_resembles(Reload *reload, int staged, int old);
// The share of two copies' entries that resemble each other, from 0 to 1.
double reload_likeness(Reload *reload, int copy, int baseline);
// Whether a staged value is the old one over again, by the pairs so far. Indices may be relative.
bool reload_is_same(Reload *reload, int staged, int old);

// Whether a live value is still the one that the baseline has in its place, or an equal vec.
bool reload_is_unchanged(Reload *reload, int live, int before);
// Whether anything that play did would be lost with a live value: it is not the baseline's, or it
// leads to a table that play has changed, and that neither has a partner nor is held elsewhere.
bool reload_has_live_state(Reload *reload, int live, int before);
