#include "physics/solver.h"

#include <string.h>

// A contact is a spring of this many radians a substep, with this damping ratio. Above the
// root of 2 radians, a heavy body on a light one would shake for ever.
#define CONTACT_STIFFNESS 1.25F
#define CONTACT_DAMPING 5.0F

enum { MASK_COLOURS = 32, BATCHES_PER_TASK = 1024, SEATS_AHEAD = 32 };

static inline Material material_of(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    return (Material){(float)step_inverse_mass(world, index),
                      sqrtf((float)world_detail(world, index)->friction),
                      (float)(PUSH_RATE * body->radius), body->flags & BODY_UPRIGHT ? 0 : 2};
}

static Node node_moving_at(Vec2 velocity, double rim) {
    return (Node){(float)velocity.x, (float)velocity.y, (float)rim};
}

uint32_t solver_fixed_node(Solver *solver, Vec2 velocity, double rim) {
    solver->nodes[solver->node_count] = node_moving_at(velocity, rim);
    return solver->node_count++;
}

static inline uint32_t pair_node(Solver *solver, uint32_t index) {
    uint32_t node = solver->node_of[index];
    if (node < solver->member_count) return node;
    const Body *body = &solver->step->world->bodies[index];
    node = solver_fixed_node(solver, body->velocity, body->spin * body->radius);
    solver->materials[node] = material_of(solver->step->world, index);
    return node;
}

// A pair's colour, and how many pairs had it before.
typedef struct Seat {
    uint32_t colour, rank;
} Seat;

// Gives each pair the first colour that neither of its members has. Past the colours that a mask
// holds, a node's pairs take ever later ones. Counts the pairs of each colour in `sizes`.
static void colour_pairs(Solver *solver, Seat *seats, uint32_t *sizes) {
    uint32_t fixed = solver->member_count;
    uint32_t *masks = SCRATCH_ZEROED(solver->step->scratch, uint32_t, fixed + 1);
    uint32_t *extras = SCRATCH_ZEROED(solver->step->scratch, uint32_t, fixed + 1);
    uint32_t colours = 0, count = (uint32_t)solver->pairs.count;
    const PairContact *pairs = solver->pairs.items;
    const uint32_t *node_of = solver->node_of;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = node_of[pairs[i].a], b = node_of[pairs[i].b];
        uint32_t mask_a = masks[a], mask_b = masks[b], used = mask_a | mask_b, colour = 0;
        if (used != UINT32_MAX) {
            uint32_t bit = ~used & (used + 1);
            colour = (uint32_t)__builtin_ctz(bit);
            masks[a] = mask_a | bit;
            masks[b] = mask_b | bit;
            masks[fixed] = 0;
        } else {
            colour = MASK_COLOURS + (extras[a] > extras[b] ? extras[a] : extras[b]);
            extras[a] = extras[b] = colour - MASK_COLOURS + 1;
            extras[fixed] = 0;
        }
        if (colour == colours) sizes[colours++] = 0;
        seats[i].colour = colour;
    }
    for (uint32_t i = 0; i < count; i++) seats[i].rank = sizes[seats[i].colour]++;
    solver->colour_count = colours;
}

static inline void take_seat(ContactBatch *colour, uint32_t rank, uint32_t a, uint32_t b,
                             uint32_t pair) {
    ContactBatch *batch = &colour[rank / KERNEL_BATCH];
    batch->a[rank % KERNEL_BATCH] = a * NODE_FLOATS;
    batch->b[rank % KERNEL_BATCH] = b * NODE_FLOATS;
    batch->pair[rank % KERNEL_BATCH] = pair * PAIR_FLOATS;
}

// Gives each pair its nodes and its lane. The lanes left over at the end of a colour are inert.
static void lay_out_batches(Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    uint32_t count = (uint32_t)solver->pairs.count;
    if (count == 0) return;

    Seat *seats = SCRATCH_ARRAY(scratch, Seat, count);
    uint32_t *sizes = SCRATCH_ARRAY(scratch, uint32_t, count);
    colour_pairs(solver, seats, sizes);
    uint32_t colours = solver->colour_count;
    uint32_t *starts = solver->colour_starts = SCRATCH_ARRAY(scratch, uint32_t, colours + 1);
    starts[0] = 0;
    for (uint32_t colour = 0; colour < colours; colour++)
        starts[colour + 1] = starts[colour] + (sizes[colour] + KERNEL_BATCH - 1) / KERNEL_BATCH;
    ContactBatch *batches = solver->batches = SCRATCH_ARRAY(scratch, ContactBatch, starts[colours]);
    const PairContact *pairs = solver->pairs.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = pair_node(solver, pairs[i].a), b = pair_node(solver, pairs[i].b);
        Seat coming = seats[i + SEATS_AHEAD < count ? i + SEATS_AHEAD : i];
        const ContactBatch *wanted = &batches[starts[coming.colour] + coming.rank / KERNEL_BATCH];
        __builtin_prefetch(wanted->a);
        __builtin_prefetch(wanted->pair);
        take_seat(&batches[starts[seats[i].colour]], seats[i].rank, a, b, i);
    }

    uint32_t idle = solver_fixed_node(solver, (Vec2){0, 0}, 0);
    solver->materials[idle] = (Material){1};
    solver->pairs.items[count] = (PairContact){0};
    for (uint32_t colour = 0; colour < colours; colour++)
        for (uint32_t rank = sizes[colour]; rank % KERNEL_BATCH; rank++)
            take_seat(&batches[starts[colour]], rank, idle, idle, count);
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
    pass->kernel(pass->solver->batches + pass->first + first, end - first, &pass->solver->system);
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
    Node *nodes = solver->nodes;
    for (uint32_t i = 0, count = solver->member_count; i < count; i++) {
        Quad *velocity = (Quad *)&nodes[i], now = *velocity;
        *velocity = now + (now - before[i]);
        before[i] = now;
    }
    walls_warm(solver);
    joints_warm(solver);
}

static void take_substeps(Solver *solver, Quad *before) {
    const Kernels *kernels = solver->step->workspace->kernels;
    float h = solver->h;
    for (int substep = 0; substep < solver->substeps; substep++) {
        if (substep > 0) warm_start(solver, before);
        joints_push(solver);
        run_pass(solver, kernels->push);
        walls_push(solver);
        Quad *quads = (Quad *)solver->nodes;
        for (Quad *quad = quads, *end = quads + 2 * (size_t)solver->node_count; quad < end;
             quad += 2)
            quad[1] += quad[0] * h;
        joints_relax(solver);
        run_pass(solver, substep + 1 < solver->substeps ? kernels->relax : kernels->conclude);
        walls_relax(solver, solver->step->dt * (substep + 1) / solver->substeps);
    }
}

// Gives a member the path that ends where the solver left it, and as fast. Any change of velocity
// beyond what free fall could make comes at the start: spread over the step, it would go on
// after a bounce and add to it.
static void drive(Solver *solver, uint32_t index, const Node *node, Finder *finder) {
    Step *step = solver->step;
    Body *body = &step->world->bodies[index];
    double dt = step->dt;
    Path free = step_path(step, index);
    Node first = node_moving_at(body->velocity, body->spin * body->radius);
    Vec2 change =
        vec2_saturate((Vec2){node->vx - first.vx, node->vy - first.vy}, PHYSICS_MAX_SPEED);
    Vec2 motion = vec2_saturate((Vec2){node->dx, node->dy}, PHYSICS_MAX_SPEED * dt);
    Vec2 velocity = vec2_add(body->velocity, change),
         acceleration = vec2_scale(change, step->inverse_dt);
    double most = vec2_length2(free.acceleration), square = vec2_length2(acceleration);
    if (square > most) acceleration = vec2_scale(acceleration, sqrt(most / square));

    double error = vec2_taxicab(vec2_sub(motion, path_displacement(&free, dt)));
    if (error > 2 * NEIGHBOUR_MARGIN * body->radius) body->flags &= ~BODY_CALM;
    body->spin = saturate(body->spin + (node->rim - first.rim) / body->radius, PHYSICS_MAX_SPIN);
    body->velocity = vec2_add_scaled(vec2_scale(motion, step->inverse_dt), acceleration, -dt / 2);
    Vec2 drift = vec2_sub(vec2_add_scaled(body->velocity, acceleration, dt), velocity);
    step->tracks[index] = (Track){acceleration, drift};
    body->flags |= BODY_TRACKED;
    // The sweep searches with the margin, so the grid need not hear of less.
    if (error > NEIGHBOUR_MARGIN / 2 * body->radius && (body->flags & BODY_SOLID))
        grid_update(finder, index, &(Path){body->position, body->velocity, acceleration},
                    body->radius, dt, 0);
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
    for (uint32_t node = 0; node < solver->member_count; node++)
        if (solver->nodes[node].pushed < 2) bodies[solver->members[node]].flags &= ~BODY_JAMMED;
    joints_finish(solver);
    Finder finder =
        grid_finder(&solver->step->grid, solver->step->scratch, 1 + NEIGHBOUR_MARGIN / 2);
    for (uint32_t node = 0; node < solver->member_count; node++) {
        uint32_t index = solver->members[node];
        if (solver->nodes[node].pushed > 0) bodies[index].flags |= BODY_DRIVEN;
        if (bodies[index].flags & BODY_DRIVEN) drive(solver, index, &solver->nodes[node], &finder);
    }
    grid_take_reach(&solver->step->grid, &finder);
}

void solver_run(Solver *solver) {
    Step *step = solver->step;
    const World *world = step->world;
    uint32_t members = solver->member_count;
    size_t most_nodes = members + 1 + 2 * (size_t)world->joints.count;
    if (world->flags_in_use & BODY_FIXED) most_nodes += solver->pairs.count;
    solver->nodes = SCRATCH_ARRAY(step->scratch, Node, most_nodes);
    solver->node_count = members;
    Quad *before = SCRATCH_ARRAY(step->scratch, Quad, members);
    Material *materials = solver->materials = SCRATCH_ARRAY(step->scratch, Material, most_nodes);
    for (uint32_t i = 0; i < members; i++) {
        uint32_t index = solver->members[i];
        const Body *body = &world->bodies[index];
        Vec2 gain = vec2_scale(step_acceleration(step, index), solver->h);
        Node node = node_moving_at(body->velocity, body->spin * body->radius);
        before[i] = (Quad){node.vx, node.vy, node.rim};
        solver->nodes[i] = (Node){node.vx + (float)gain.x, node.vy + (float)gain.y, node.rim};
        materials[i] = material_of(world, index);
    }
    lay_out_batches(solver);
    float h = solver->h, damping = 2 * CONTACT_DAMPING + CONTACT_STIFFNESS;
    solver->system = (ContactSystem){solver->nodes,
                                     materials,
                                     solver->pairs.items,
                                     h,
                                     1 / h,
                                     CONTACT_STIFFNESS / damping / h,
                                     1 / (CONTACT_STIFFNESS * damping)};
    run_pass(solver, step->workspace->kernels->load);
    walls_prepare(solver);
    joints_prepare(solver);
    take_substeps(solver, before);
    finish(solver);
}
