// A quick test of whether the solver has made energy, which then calls for audit/audit.h.
#pragma once

#include "physics/solver/solver_state.h"

// The kinetic energy of the dynamic bodies at `velocities`, which are laid out as SolverBody is. It
// is 0 in a world so large that no surge is looked for.
double surge_kinetic_energy(const Solver *solver, const Quad *velocities);

// Whether a rise in that over the substeps is a surge, by the measure of the whole world.
bool surge_is_likely(const Solver *solver, double before, double after);
