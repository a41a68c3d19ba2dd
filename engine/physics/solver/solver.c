#include "physics/solver/solver.h"
#include "physics/broadphase/grid.h"

#include <string.h>

// A contact is a spring of this many radians a substep, with this damping ratio. Above the
// root of 2 radians, a heavy body on a light one would shake for ever.
#define CONTACT_STIFFNESS 1.25F
#define CONTACT_DAMPING 5.0F

enum { BATCHES_PER_TASK = 1024, DRIVEN_AT_ONCE = 64 };

static SolverBody node_moving_at(Vec2 velocity, double rim) {
    return (SolverBody){(float)velocity.x, (float)velocity.y, (float)rim};
}

uint32_t solver_fixed_node(Solver *solver, Vec2 velocity, double rim) {
    solver->nodes[solver->node_count] = node_moving_at(velocity, rim);
    return solver->node_count++;
}

typedef struct Pass {
    const Solver *solver;
    SolverKernel *kernel;
    uint32_t first, count, tasks;
} Pass;

static void run_part_of_pass(void *context, uint32_t task) {
    const Pass *pass = context;
    uint32_t first = (uint32_t)((uint64_t)pass->count * task / pass->tasks);
    uint32_t end = (uint32_t)((uint64_t)pass->count * (task + 1) / pass->tasks);
    BatchSlots slots =
        slots_after(pass->solver->slots, (size_t)(pass->first + first) * KERNEL_BATCH);
    pass->kernel(&slots, pass->solver->batches + pass->first + first, end - first,
                 &pass->solver->system);
}

static void run_pass(const Solver *solver, SolverKernel *kernel) {
    Pass pass = {solver, kernel};
    Jobs *jobs = solver->step->workspace->jobs;
    uint32_t threads = (uint32_t)jobs_thread_count(jobs);
    for (uint32_t colour = 0; colour < solver->colour_count; colour++) {
        pass.first = solver->colour_starts[colour];
        pass.count = solver->colour_starts[colour + 1] - pass.first;
        pass.tasks = pass.count / BATCHES_PER_TASK + 1;
        if (pass.tasks > threads) pass.tasks = threads;
        jobs_run(jobs, pass.tasks, run_part_of_pass, &pass);
    }
}

// What gravity and the impulses did to a node in one substep is the warm start of the next, so no
// pass over the contacts is needed for it. `before` is each node's velocity as the last began.
static void warm_start(Solver *solver, Quad *before) {
    SolverBody *nodes = solver->nodes;
    for (uint32_t i = 0, count = solver->member_count; i < count; i++) {
        Quad *velocity = (Quad *)&nodes[i], now = *velocity;
        *velocity = now + (now - before[i]);
        before[i] = now;
    }
    walls_warm(solver);
    joints_warm(solver);
}

static void move_nodes(const Solver *solver) {
    const SolverBody *restrict nodes = solver->nodes;
    Displacement *restrict motions = solver->motions;
    float h = solver->h;
    for (size_t i = 0, count = solver->node_count; i < count; i++) {
        motions[i].dx += nodes[i].vx * h;
        motions[i].dy += nodes[i].vy * h;
    }
}

static void take_substeps(Solver *solver, Quad *before) {
    const SolverKernels *kernels = solver_kernels(solver->step->workspace->wide_lanes);
    for (int substep = 0; substep < solver->substeps; substep++) {
        if (substep > 0) warm_start(solver, before);
        joints_push(solver);
        run_pass(solver, kernels->push);
        walls_push(solver);
        move_nodes(solver);
        joints_relax(solver);
        run_pass(solver, substep + 1 < solver->substeps ? kernels->relax : kernels->conclude);
        walls_relax(solver, solver->step->dt * (substep + 1) / solver->substeps);
    }
}

// Tells the sweep of a member that the solver has sent far from its first path. The sweep
// searches with the margin, so the grid need not hear of less.
static void note_error(Step *step, uint32_t index, double error, Finder *finder) {
    Body *body = &step->world->bodies[index];
    if (!(body->flags & BODY_DRIVEN)) return;
    if (error > 2 * NEIGHBOUR_MARGIN * body->radius) {
        body->flags &= ~BODY_CALM;
        step->all_calm = false;
    }
    Path path = step_path(step, index);
    if (body->flags & BODY_SOLID) grid_update(finder, index, &path, body->radius, step->dt, 0);
}

// A member that nothing has pushed keeps its exact path.
static void finish(Solver *solver) {
    Body *bodies = solver->step->world->bodies;

    float inverse_h = 1 / solver->h, most = PHYSICS_MAX_SPEED;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *wall = &solver->walls.items[i];
        bool sound = wall->normal < most;
        wall->normal = sound ? wall->normal * inverse_h : 0;
        wall->tangent = sound ? wall->tangent * inverse_h : 0;
        if (wall->total > 0 || wall->first_gap < 0) solver->nodes[wall->node].pushed++;
    }
    // A jam lasts while a body is pushed from more than one side.
    for (uint32_t node = 0;
         (solver->step->world->flags_in_use & BODY_JAMMED) && node < solver->member_count; node++)
        if (solver->nodes[node].pushed < 2) bodies[solver->members[node]].flags &= ~BODY_JAMMED;
    joints_finish(solver);
    Step *step = solver->step;
    Finder finder = grid_finder(step->grid, step->scratch, 1 + NEIGHBOUR_MARGIN / 2);
    for (uint32_t first = 0; first < solver->member_count; first += DRIVEN_AT_ONCE) {
        const uint32_t *members = solver->members + first;
        const SolverBody *nodes = solver->nodes + first;
        uint32_t left = solver->member_count - first,
                 count = left < DRIVEN_AT_ONCE ? left : DRIVEN_AT_ONCE;
        double errors[DRIVEN_AT_ONCE];
        for (uint64_t astray =
                 solver_kernels(step->workspace->wide_lanes)
                     ->drive(step, members, nodes, solver->motions + first, count, errors);
             astray; astray &= astray - 1)
            note_error(step, members[__builtin_ctzll(astray)], errors[__builtin_ctzll(astray)],
                       &finder);
    }
    grid_take_reach(solver->step->grid, &finder);
}

void solver_run(Solver *solver) {
    Step *step = solver->step;
    const World *world = step->world;
    uint32_t members = solver->member_count;
    size_t most_nodes = members + 1 + 2 * (size_t)world->joints.count;
    if (world->flags_in_use & BODY_FIXED) most_nodes += solver->pairs.count;
    solver->nodes = SCRATCH_ARRAY(step->scratch, SolverBody, most_nodes);
    solver->node_count = members;
    Quad *before = SCRATCH_ARRAY(step->scratch, Quad, members);
    Material *materials = solver->materials = SCRATCH_ARRAY(step->scratch, Material, most_nodes);
    colouring_assign_slots(solver);
    const Body *bodies = world->bodies;
    const Track *tracks = step->tracks;
    const BodyDetail *details = world_detail(world, 0);
    SolverBody *nodes = solver->nodes;
    for (size_t i = 0; i < members; i++) {
        size_t index = solver->members[i];
        const Body *body = &bodies[index];
        Duo fall = duo_load(&track_of(tracks, index, body->flags)->acceleration);
        before[i] = quad_of_duos(duo_load(&body->velocity), (Duo){body->spin * body->radius, 0});
        *(Quad *)&nodes[i] =
            before[i] +
            quad_of_duos(body->flags & BODY_ASLEEP ? (Duo){0, 0} : fall * solver->h, (Duo){0, 0});
        materials[i] = solver_material(body, &details[index]);
    }
    solver->motions = SCRATCH_ZEROED(step->scratch, Displacement,
                                     solver->node_count + 1 + 2 * (size_t)world->joints.count);
    float h = solver->h, damping = 2 * CONTACT_DAMPING + CONTACT_STIFFNESS;
    solver->system = (ContactSystem){solver->nodes,
                                     solver->motions,
                                     materials,
                                     solver->pairs.items,
                                     h,
                                     1 / h,
                                     CONTACT_STIFFNESS / damping / h,
                                     1 / (CONTACT_STIFFNESS * damping)};
    run_pass(solver, solver_kernels(step->workspace->wide_lanes)->load);
    walls_prepare(solver);
    joints_prepare(solver);
    take_substeps(solver, before);
    finish(solver);
}
