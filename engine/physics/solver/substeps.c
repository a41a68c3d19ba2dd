// Makes the solver bodies, takes the substeps, and turns the result into paths for the sweep.
#include "physics/solver/substeps.h"

#include "physics/audit/audit.h"
#include "physics/broadphase/grid.h"
#include "physics/solver/distance/distance_joints.h"
#include "physics/solver/distance/linkage.h"
#include "physics/solver/pair_contacts.h"
#include "physics/solver/rigid/manifold_contacts.h"
#include "physics/solver/rigid/rigid_joints.h"
#include "physics/solver/surge.h"
#include "physics/solver/wall_contacts.h"
#include "physics/world/rigid.h"

#include <string.h>

// The kinds of constraint that are coloured, and the constraints that drag a body.
enum { GRAPHS = 5, DRAG_CONSTRAINTS = 3 };

// One for the unused slots of each graph, and one for each end of a constraint that may be fixed.
static size_t most_fixed_bodies(const Solver *solver) {
    const World *world = solver->step->world;
    size_t most = GRAPHS + DRAG_CONSTRAINTS + 2 * (size_t)world->joints.count;
    most += solver->wall_manifolds.contacts.count;
    if (world->flags_in_use & BODY_FIXED)
        most += solver->pairs.count + solver->pair_manifolds.contacts.count;
    return most;
}

// Gives each dynamic body its velocity after one substep of free fall. Returns the velocities from
// before that, laid out as SolverBody is.
static Quad *prepare_bodies(Solver *solver) {
    Step *step = solver->step;
    size_t count = solver->dynamic_count;
    size_t most = count + most_fixed_bodies(solver);
    solver->body_count = solver->dynamic_count;
    solver->displacements = SCRATCH_ZEROED(step->scratch, Displacement, most);
    SolverBody *solver_bodies = solver->bodies = SCRATCH_ARRAY(step->scratch, SolverBody, most);
    SolverMaterial *materials = solver->materials =
        SCRATCH_ARRAY(step->scratch, SolverMaterial, most);
    if (step->world->flags_in_use & BODY_RIGID)
        solver->poses = SCRATCH_ZEROED(step->scratch, SolverPose, most);
    Quad *before = SCRATCH_ARRAY(step->scratch, Quad, count);

    const Body *bodies = step->world->bodies;
    const BodyDetail *details = world_detail(step->world, 0);
    const Track *tracks = step->tracks;
    const Duo zero = {0, 0};
    for (size_t i = 0; i < count; i++) {
        size_t index = solver->dynamic[i];
        const Body *body = &bodies[index];
        Duo acceleration = duo_load(&track_of(tracks, index, body->flags)->acceleration);
        Duo gain = body->flags & BODY_ASLEEP ? zero : acceleration * solver->h;

        before[i] = quad_of_duos(duo_load(&body->velocity), (Duo){body->spin * body->radius, 0});
        *(Quad *)&solver_bodies[i] = before[i] + quad_of_duos(gain, zero);
        materials[i] = solver_material(body, &details[index]);
    }
    return before;
}

// A torque has added its whole step's spin at once. The solver spreads that over the substeps.
static void spread_torques(const Solver *solver, Quad *before) {
    const World *world = solver->step->world;
    for (uint32_t i = 0; i < solver->dynamic_count; i++) {
        uint32_t index = solver->dynamic[i];
        if (!(world->bodies[index].flags & BODY_FORCED)) continue;
        double gain = step_spin_gain(solver->step, index) * world->bodies[index].radius;
        if (gain == 0) continue;

        before[i][2] -= (float)gain;
        solver->bodies[i].rim = before[i][2] + (float)(gain / solver->substeps);
    }
}

// Adds to each body what gravity and the impulses did to it in the last substep, which takes no
// pass over the contacts. `before` holds each one's velocity as that substep began.
static void integrate_velocities(const Solver *solver, Quad *before) {
    SolverBody *bodies = solver->bodies;
    for (uint32_t i = 0, count = solver->dynamic_count; i < count; i++) {
        Quad *velocity = (Quad *)&bodies[i];
        Quad now = *velocity;
        *velocity = now + (now - before[i]);
        before[i] = now;
    }
}

static void integrate_positions(const Solver *solver) {
    const SolverBody *restrict bodies = solver->bodies;
    Displacement *restrict displacements = solver->displacements;
    float h = solver->h;
    for (size_t i = 0, count = solver->body_count; i < count; i++) {
        displacements[i].dx += bodies[i].vx * h;
        displacements[i].dy += bodies[i].vy * h;
    }
}

// Chains move bodies as they relax, so this follows them.
static void update_poses(const Solver *solver) {
    const SolverBody *bodies = solver->bodies;
    const Displacement *displacements = solver->displacements;
    SolverPose *poses = solver->poses;
    float h = solver->h;

    // Each is stored whole, since a kernel's load of it would wait for several stores.
    for (size_t i = 0, count = poses ? solver->body_count : 0; i < count; i++) {
        float rim = poses[i].rim + bodies[i].rim * h;
        *(Quad *)&poses[i] = (Quad){displacements[i].dx, displacements[i].dy, rim, 0};
    }
}

// The order of the kinds within each stage is part of every released result.

static void prepare(Solver *solver) {
    pair_contacts_prepare(solver);
    wall_contacts_prepare(solver);
    distance_joints_prepare(solver);
    rigid_joints_prepare(solver);
    manifold_contacts_prepare(solver);
}

// The normals of pair contacts and manifolds stand still, so they need no correction. Rigid joints
// make theirs as they solve.
static void warm_start(Solver *solver) {
    wall_contacts_warm_start(solver);
    distance_joints_warm_start(solver);
}

// What is solved last is met best, so walls come last here and in `relax`.
static void solve(Solver *solver) {
    distance_joints_solve(solver);
    rigid_joints_solve(solver);
    pair_contacts_solve(solver);
    manifold_contacts_solve_pairs(solver);
    linkages_solve_again(solver);
    manifold_contacts_solve_walls(solver);
    wall_contacts_solve(solver);
}

static void relax(Solver *solver) {
    distance_joints_relax(solver);
    update_poses(solver);
    rigid_joints_relax(solver);
    pair_contacts_relax(solver);
    manifold_contacts_relax(solver);
    wall_contacts_relax(solver);
}

// A body on a joint bounces here, after the last substep, so that its joints take part. The first
// half of the passes complete the stop, and the second make the rebound.
static void bounce(Solver *solver) {
    if (solver->bounce_passes == 0) return;
    SolverBody *before = SCRATCH_ARRAY(solver->step->scratch, SolverBody, solver->dynamic_count);
    memcpy(before, solver->bodies, solver->dynamic_count * sizeof *before);

    for (int pass = 0; pass < 2 * solver->bounce_passes; pass++) {
        manifold_contacts_bounce(solver, pass < solver->bounce_passes);
        distance_joints_bounce(solver);
        rigid_joints_bounce(solver);
    }
    rigid_joints_measure_loads(solver);

    // A rebound may have reached a body that nothing had pushed, which must keep that impulse.
    for (size_t i = 0; i < solver->dynamic_count; i++) {
        SolverBody *body = &solver->bodies[i];
        body->pushed += body->vx != before[i].vx || body->vy != before[i].vy;
    }
}

// A jam lasts while a body is pushed from more than one side.
static void release_jams(const Solver *solver) {
    World *world = solver->step->world;
    if (!(world->flags_in_use & BODY_JAMMED)) return;

    for (uint32_t i = 0; i < solver->dynamic_count; i++)
        if (solver->bodies[i].pushed < 2) world->bodies[solver->dynamic[i]].flags &= ~BODY_JAMMED;
}

// Pair contacts finish within their last `relax`. Joints may jam a body, so they follow the
// release.
static void finish(Solver *solver) {
    wall_contacts_finish(solver);
    manifold_contacts_finish(solver);
    release_jams(solver);
    distance_joints_finish(solver);
    rigid_joints_finish(solver);
}

// For a body that may now reach something that the narrow phase did not see.
static void leave_to_the_sweep(Step *step, Body *body) {
    body->flags &= ~BODY_CALM;
    step->all_calm = false;
}

// Gives a rigid body the steady spin that ends at the solver's angle. `first_spin` is from before
// the solver, and `deviation` is as below.
static void write_turn(const Solver *solver, uint32_t solver_index, double first_spin,
                       double deviation) {
    Step *step = solver->step;
    uint32_t index = solver->dynamic[solver_index];
    Body *body = &step->world->bodies[index];
    if (body->flags & BODY_DRIVEN) {
        double turn = solver->poses[solver_index].rim / body->radius;
        double spin = saturate(turn * step->inverse_dt, PHYSICS_MAX_SPIN);
        world_detail(step->world, index)->extra->spin_drift = spin - body->spin;
        body->spin = spin;
    } else {
        deviation = 0;
    }
    if (!(body->flags & BODY_SHAPED)) return;

    // A manifold follows the angle only to first order.
    double turn = body->spin * step->dt;
    deviation += (fabs(turn - first_spin * step->dt) + turn * turn) * body->radius;
    if (deviation > NEIGHBOUR_MARGIN * rigid_thickness(step->world, index))
        leave_to_the_sweep(step, body);
}

// Tells the broad phase of a body that the solver has sent `deviation` away from its first path.
static void update_broad_phase(Step *step, Finder *finder, uint32_t index, double deviation) {
    Body *body = &step->world->bodies[index];
    if (!(body->flags & BODY_DRIVEN)) return;

    if (deviation > 2 * NEIGHBOUR_MARGIN * body->radius) leave_to_the_sweep(step, body);

    Path path = step_path(step, index);
    if (body->flags & BODY_SOLID) grid_update(finder, index, &path, body->radius, step->dt, 0);
}

// Gives each body that was pushed the path that ends where the solver left it; any other keeps its
// exact path. The sweep searches with a margin, so the grid hears only of deviations beyond that.
static void write_paths(const Solver *solver) {
    Step *step = solver->step;
    const SolverKernels *kernels = solver_kernels_of(solver);
    Finder finder = grid_finder(step->grid, step->scratch, 1 + NEIGHBOUR_MARGIN / 2);

    for (uint32_t first = 0; first < solver->dynamic_count; first += DRIVE_BODIES) {
        const uint32_t *indices = solver->dynamic + first;
        uint32_t left = solver->dynamic_count - first;
        uint32_t count = left < DRIVE_BODIES ? left : DRIVE_BODIES;

        double first_spins[DRIVE_BODIES];
        for (uint32_t i = 0; solver->poses && i < count; i++) {
            first_spins[i] = step->world->bodies[indices[i]].spin;
            rigid_prefetch(step->world, indices[i]);
        }

        double deviations[DRIVE_BODIES];
        uint64_t astray = kernels->drive(step, indices, solver->bodies + first,
                                         solver->displacements + first, count, deviations);
        for (; astray; astray &= astray - 1) {
            int i = __builtin_ctzll(astray);
            update_broad_phase(step, &finder, indices[i], deviations[i]);
        }

        for (uint32_t i = 0; solver->poses && i < count; i++)
            if (step->world->bodies[indices[i]].flags & BODY_RIGID)
                write_turn(solver, first + i, first_spins[i], deviations[i]);
    }

    grid_take_reach(step->grid, &finder);
}

void substeps_run(Solver *solver) {
    Quad *before = prepare_bodies(solver);
    if (solver->step->world->flags_in_use & BODY_FORCED) spread_torques(solver, before);
    prepare(solver);
    double first_kinetic = surge_kinetic_energy(solver, before);

    for (solver->substep = 0; solver->substep < solver->substeps; solver->substep++) {
        // Preparing has done both of these for the first substep.
        if (solver->substep > 0) {
            integrate_velocities(solver, before);
            warm_start(solver);
        }
        solve(solver);
        integrate_positions(solver);
        relax(solver);
    }

    finish(solver);
    bounce(solver);

    double kinetic = surge_kinetic_energy(solver, (const Quad *)solver->bodies);
    audit_open(solver->step, surge_is_likely(solver, first_kinetic, kinetic));
    write_paths(solver);
}
