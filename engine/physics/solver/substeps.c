// Makes the solver bodies, takes the substeps, and turns the result into paths for the sweep.
#include "physics/solver/substeps.h"

#include "physics/broadphase/grid.h"
#include "physics/solver/distance_joints.h"
#include "physics/solver/pair_contacts.h"
#include "physics/solver/wall_contacts.h"

// One for the unused slots of batches, and one for each end of a constraint that may be fixed.
static size_t most_fixed_bodies(const Solver *solver) {
    const World *world = solver->step->world;
    size_t most = 1 + 2 * (size_t)world->joints.count;
    if (world->flags_in_use & BODY_FIXED) most += solver->pairs.count;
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

// The order of the kinds within each stage is part of every released result.

static void prepare(Solver *solver) {
    pair_contacts_prepare(solver);
    wall_contacts_prepare(solver);
    distance_joints_prepare(solver);
}

// The normals of pair contacts stand still, so they need no correction.
static void warm_start(Solver *solver) {
    wall_contacts_warm_start(solver);
    distance_joints_warm_start(solver);
}

// What is solved last is met best, so walls come last here and in `relax`.
static void solve(Solver *solver) {
    distance_joints_solve(solver);
    pair_contacts_solve(solver);
    wall_contacts_solve(solver);
}

static void relax(Solver *solver) {
    distance_joints_relax(solver);
    pair_contacts_relax(solver);
    wall_contacts_relax(solver);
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
    release_jams(solver);
    distance_joints_finish(solver);
}

// Tells the broad phase of a body that the solver has sent `deviation` away from its first path.
static void update_broad_phase(Step *step, Finder *finder, uint32_t index, double deviation) {
    Body *body = &step->world->bodies[index];
    if (!(body->flags & BODY_DRIVEN)) return;

    // It may now reach something that the narrow phase did not see.
    if (deviation > 2 * NEIGHBOUR_MARGIN * body->radius) {
        body->flags &= ~BODY_CALM;
        step->all_calm = false;
    }

    Path path = step_path(step, index);
    if (body->flags & BODY_SOLID) grid_update(finder, index, &path, body->radius, step->dt, 0);
}

// Gives each body that was pushed the path that ends where the solver left it; any other keeps its
// exact path. The sweep searches with a margin, so the grid hears only of deviations beyond that.
static void write_paths(const Solver *solver) {
    Step *step = solver->step;
    const SolverKernels *kernels = solver_kernels(step->workspace->wide_lanes);
    Finder finder = grid_finder(step->grid, step->scratch, 1 + NEIGHBOUR_MARGIN / 2);

    for (uint32_t first = 0; first < solver->dynamic_count; first += DRIVE_BODIES) {
        const uint32_t *indices = solver->dynamic + first;
        uint32_t left = solver->dynamic_count - first;
        uint32_t count = left < DRIVE_BODIES ? left : DRIVE_BODIES;

        double deviations[DRIVE_BODIES];
        uint64_t astray = kernels->drive(step, indices, solver->bodies + first,
                                         solver->displacements + first, count, deviations);
        for (; astray; astray &= astray - 1) {
            int i = __builtin_ctzll(astray);
            update_broad_phase(step, &finder, indices[i], deviations[i]);
        }
    }

    grid_take_reach(step->grid, &finder);
}

void substeps_run(Solver *solver) {
    Quad *before = prepare_bodies(solver);
    prepare(solver);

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
    write_paths(solver);
}
