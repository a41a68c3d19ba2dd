// A stack that is made in place has no warm starts. The solver passes its weight to the ground at a
// few rows a step, and meanwhile the top falls. So the first loads are worked out by statics.
#pragma once

#include "physics/solver/solver_state.h"

// Writes the warm starts of the level manifolds that new bodies rest on. Call it once the dynamic
// bodies are numbered, and before the manifolds are prepared.
void first_loads_estimate(Solver *solver);
