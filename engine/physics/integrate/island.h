// Sleep. An island is a set of bodies that touch or are joined; it falls asleep and wakes as one.
#pragma once

#include "physics/step/step.h"

// For how many seconds every body of an island must have been still.
#define SLEEP_DELAY 0.5F

// Wakes what rests on, hangs from or lies in the way of something that has changed.
void islands_wake_disturbed(Step *step);
// Finds the islands, and puts those that have been still for SLEEP_DELAY to sleep.
void islands_sleep(Step *step);
