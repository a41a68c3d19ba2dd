// The order in which separate.c opens the step's overlaps.
#pragma once

#include "physics/step/step.h"

// Step.overlaps by level scheduling, without those of a body with walls. No two in a level share a
// body, so none waits for the one before. Each body meets its own in their first order, so the
// result is the same to the bit as going through Step.overlaps.
typedef struct OverlapLevels {
    Overlap *items;
    uint32_t *starts; // in `items`, of each level, and then the end of the last
    uint32_t count;   // of levels
} OverlapLevels;

// First reorders Step.overlaps in place, so that a pusher leaves its deepest fixed shape first.
OverlapLevels overlap_order(const Step *step);
