// Keeps a shape that is pinched between others from rocking for ever.
#pragma once

#include "physics/solver/solver_state.h"

// Call it once the manifolds have their warm starts, and before the substeps.
void rocking_damp(Solver *solver);
