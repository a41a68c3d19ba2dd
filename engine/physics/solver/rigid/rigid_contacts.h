// The narrow phase for rigid bodies: finds their manifolds, and decides which go to the solver and
// which are left to the sweep.
#pragma once

#include "physics/solver/solver_state.h"

// Fills Solver.pair_manifolds from sorted pairs that each have a rigid body.
void rigid_contacts_choose(Solver *solver, const Pair *pairs, size_t count);
// Whether that would find anything for a pair.
bool rigid_contacts_may_touch(Step *step, Pair pair);

// Adds a dynamic body's manifolds with walls. Call it in order of index, with a cursor that starts
// at 0. False if one is left to the sweep.
bool rigid_contacts_gather_walls(Solver *solver, uint32_t index, uint32_t *warm_start_cursor);
