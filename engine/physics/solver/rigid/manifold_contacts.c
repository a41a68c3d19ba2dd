#include "physics/solver/rigid/manifold_contacts.h"

#include "physics/solver/colouring.h"

// Each point is a spring of `radians` a substep.
typedef struct ContactTuning {
    float radians, damping_ratio, over_relaxation;
} ContactTuning;

// Gauss-Seidel passes a load through a stack slowly, and springs too stiff for that pace make it
// shake. Successive over-relaxation about doubles the pace; past 1.57 a lone contact would ring.
static const ContactTuning PAIR_TUNING = {1.4F, 20, 1.5F};
// A wall's is all but rigid, so that no weight presses a body through one.
static const ContactTuning WALL_TUNING = {10, 20, 1};

static uint32_t solver_body_of_collider(Solver *solver, uint32_t collider) {
    if (!collider_is_wall(collider)) return solver_body_of(solver, collider);
    const WallDef *def = &world_wall(solver->step->world, collider_wall_index(collider))->def;
    return solver_add_fixed_body(solver, def->velocity, def->spin);
}

static void prepare_set(Solver *solver, ManifoldSet *set, ContactTuning tuning) {
    size_t count = set->contacts.count;
    if (count == 0) return;

    SCRATCH_RESERVE(solver->step->scratch, set->contacts, count + 1);
    ManifoldContact *contacts = set->contacts.items;
    for (size_t i = 0; i < count; i++) {
        contacts[i].solver_a = solver_body_of(solver, contacts[i].body);
        contacts[i].solver_b = solver_body_of_collider(solver, contacts[i].other);
    }
    contacts[count] = (ManifoldContact){.gaps = {NO_POINT, NO_POINT}, .inverse_mass_a = 1};

    colouring_sort_records(solver, &set->graph, contacts, count, sizeof *contacts,
                           sizeof(ManifoldBatch));
    set->graph.system = solver_system(solver, contacts, tuning.radians, tuning.damping_ratio);
    set->graph.system.over_relaxation = tuning.over_relaxation;
    solver_run(solver, &set->graph, solver_kernels_of(solver)->manifolds.prepare);
}

// What is solved last is met best, so walls come last.
static void run_both(const Solver *solver, ConstraintKernel *kernel) {
    solver_run(solver, &solver->pair_manifolds.graph, kernel);
    solver_run(solver, &solver->wall_manifolds.graph, kernel);
}

void manifold_contacts_prepare(Solver *solver) {
    prepare_set(solver, &solver->pair_manifolds, PAIR_TUNING);
    prepare_set(solver, &solver->wall_manifolds, WALL_TUNING);
}

void manifold_contacts_solve_pairs(Solver *solver) {
    solver_run(solver, &solver->pair_manifolds.graph, solver_kernels_of(solver)->manifolds.solve);
}

void manifold_contacts_solve_walls(Solver *solver) {
    solver_run(solver, &solver->wall_manifolds.graph, solver_kernels_of(solver)->manifolds.solve);
}

void manifold_contacts_relax(Solver *solver) {
    const ManifoldKernels *kernels = &solver_kernels_of(solver)->manifolds;
    run_both(solver, solver->rolls ? kernels->relax_rolling : kernels->relax);
}

void manifold_contacts_finish(Solver *solver) {
    run_both(solver, solver_kernels_of(solver)->manifolds.finish);
}

void manifold_contacts_bounce(Solver *solver, bool only_stops) {
    const ManifoldKernels *kernels = &solver_kernels_of(solver)->manifolds;
    run_both(solver, only_stops ? kernels->stop : kernels->bounce);
}
