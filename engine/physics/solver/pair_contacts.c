// Runs the contact kernels over the colours of the graph. kernels_contacts.h has the arithmetic.
#include "physics/solver/pair_contacts.h"

#include "physics/solver/colouring.h"

// A contact is a spring of this many radians a substep, with this damping ratio. Above the
// root of 2 radians, a heavy body on a light one would shake for ever.
#define CONTACT_STIFFNESS 1.25F
#define CONTACT_DAMPING 5.0F

void pair_contacts_prepare(Solver *solver) {
    colouring_sort_pairs(solver);
    solver->graph.system =
        solver_system(solver, solver->pairs.items, CONTACT_STIFFNESS, CONTACT_DAMPING);
    solver_run(solver, &solver->graph, solver_kernels_of(solver)->prepare);
}

void pair_contacts_solve(Solver *solver) {
    solver_run(solver, &solver->graph, solver_kernels_of(solver)->solve);
}

void pair_contacts_relax(Solver *solver) {
    const SolverKernels *kernels = solver_kernels_of(solver);
    bool is_last = solver->substep + 1 == solver->substeps;
    solver_run(solver, &solver->graph, is_last ? kernels->relax_and_finish : kernels->relax);
}
