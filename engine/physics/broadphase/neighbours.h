// Finds the pairs of bodies that may rest on each other in this step.
#pragma once

#include "physics/broadphase/grid.h"
#include "physics/step/step.h"

typedef ARRAY(Pair) Pairs;

// The pairs that meet, have a body with BODY_NEAR, and may come within NEIGHBOUR_MARGIN; sorted,
// with a < b. There may be more, and KERNEL_BATCH of no meaning follow the last. A crowd too dense
// for that is spread out, and left out.
bool neighbours_find(Step *step, Pairs *pairs);

// Sorts by `a`, then `b`.
void neighbours_sort(Step *step, Pairs *pairs);

// pair_cache.c: while few bodies move, brings World.pair_cache up to date, so that they
// include every pair of neighbours. False if they are of no use, or would be more than `most`.
bool pair_cache_update(Step *step, size_t most);

// crowd.c: flags the bodies whose centres are `least` or more to a square of about their radius,
// and gives them paths that spread them out. False if there are none.
bool crowd_spread(Step *step, uint32_t least);
