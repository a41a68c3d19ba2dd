// Contacts between two bodies: soft constraints, solved a batch at a time and on several threads.
// substeps.h describes the stages.
#pragma once

#include "physics/solver/solver_state.h"

void pair_contacts_prepare(Solver *solver);
void pair_contacts_solve(Solver *solver);
// The last substep's also writes each PairContact's warm start and total, and SolverBody.pushed.
void pair_contacts_relax(Solver *solver);
