// Keeps the contacts' impulses from step to step. world/warm_start_state.h has their form.
#pragma once

#include "physics/solver/solver_state.h"

// Replaces the world's warm starts with the solver's, but keeps those of sleeping bodies. False
// without memory.
bool warm_starts_store(const Solver *solver);
// That of two bodies, or NULL if they did not push each other in the last step.
const WarmStart *warm_starts_find(const World *world, uint32_t a, uint32_t b);
