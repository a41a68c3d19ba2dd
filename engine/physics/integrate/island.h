// Sleep. An island is a set of bodies that touch or are joined; it falls asleep and wakes as one.
#pragma once

#include "physics/step/step.h"

// Wakes what rests on, hangs from or lies in the way of something that has changed.
void islands_wake_disturbed(Step *step);
// Finds the islands, and puts those that have been still for SLEEP_DELAY to sleep.
void islands_sleep(Step *step);
