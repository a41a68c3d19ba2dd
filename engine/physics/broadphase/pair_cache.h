// Keeps the pairs of bodies that are near each other from step to step, so that a pile which is
// nearly at rest need not be searched again.
#pragma once

#include "physics/step/step.h"

// While few bodies move, brings World.pair_cache up to date, so that it includes every pair of
// neighbours. False if it is of no use, or would hold more than `most` pairs.
bool pair_cache_update(Step *step, size_t most);
