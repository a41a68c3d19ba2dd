// Takes a sweeper's events one by one, in the strict order of time.
#pragma once

#include "physics/sweep/sweeper.h"

// Carries an event out, unless it is stale or must be deferred, and predicts again. Sets `turned`
// for each side whose path changed.
void events_take(Sweeper *sweeper, const SweepEvent *event, bool turned[2]);

// Takes the events of a bucket that has just been opened, and all that follow within its time.
void events_take_bucket(Sweeper *sweeper, const uint32_t *numbers, uint32_t count);
