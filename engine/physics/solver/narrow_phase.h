// The narrow phase: measures the pairs that the broad phase found. A pair that rests becomes a
// contact for the solver, and one that will bounce is left to the sweep.
#pragma once

#include "physics/solver/solver_state.h"

// Fills Solver.pairs with their warm starts, gives BODY_SOLVED to each body that takes part, and
// wakes the islands that are touched. False if it has set the step's failure.
bool narrow_phase_run(Solver *solver);
