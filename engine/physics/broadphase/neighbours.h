// Finds the pairs of bodies that may rest on each other in this step.
#pragma once

#include "physics/broadphase/grid.h"
#include "physics/broadphase/pairs.h"

// The pairs that meet, have a body with BODY_NEAR, and may come within NEIGHBOUR_MARGIN; sorted,
// with a < b. There may be more, and KERNEL_BATCH of no meaning follow the last. A crowd too dense
// for that is spread out, and left out. False if it has set the step's failure.
bool neighbours_find(Step *step, Pairs *pairs);
