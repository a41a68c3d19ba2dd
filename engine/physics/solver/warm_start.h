// What resting contacts bore, kept from step to step to start the solver from, and to tell what
// holds up a sleeper.
#pragma once

#include "physics/solver/solver.h"

// Replaces the world's loads with the solver's, but keeps those of sleepers. False without memory.
bool warm_starts_store(const Solver *solver);
// NULL if the pair bore nothing.
const WarmStart *warm_starts_find(const World *world, uint32_t a, uint32_t b);
