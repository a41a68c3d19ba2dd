// Keeps the contacts' impulses from step to step. world/warm_start_state.h has their form.
#pragma once

#include "physics/solver/solver_state.h"

// Replaces the world's warm starts with the solver's, but keeps those of sleeping bodies. False
// without memory.
bool warm_starts_store(const Solver *solver);

// Where each body's warm starts with later bodies begin, by body index, and then their end.
const uint32_t *warm_starts_index(const World *world, Scratch *scratch);
// That of a pair in order, or NULL if they did not push each other in the last step. `index` makes
// it quicker, and may be NULL.
const WarmStart *warm_starts_find(const World *world, const uint32_t *index, Pair pair);
