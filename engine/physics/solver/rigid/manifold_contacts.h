// The contacts of rigid bodies, with each other and with walls. substeps.h describes the stages,
// and kernels_manifolds.h has the arithmetic.
#pragma once

#include "physics/solver/solver_state.h"

void manifold_contacts_prepare(Solver *solver);
void manifold_contacts_solve_pairs(Solver *solver);
void manifold_contacts_solve_walls(Solver *solver);
void manifold_contacts_relax(Solver *solver);
void manifold_contacts_finish(Solver *solver);
void manifold_contacts_bounce(Solver *solver, bool only_stops);
