#include "physics/solver.h"

#include <string.h>

// A contact is a spring of this many radians a substep, with this damping ratio.
#define CONTACT_STIFFNESS 1.57F
#define CONTACT_DAMPING 10.0F

enum { MASK_COLOURS = 32, BATCHES_PER_TASK = 256 };

// Half of a Node.
typedef float Quad __attribute__((vector_size(4 * sizeof(float)), may_alias));

// What filling a batch needs to know of a member.
typedef struct Material {
    double inverse_mass, friction;
    float radius, turn;
} Material;

static Material material_of(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    return (Material){step_inverse_mass(world, index), world_detail(world, index)->friction,
                      (float)body->radius, body->flags & BODY_UPRIGHT ? 0 : 2};
}

static Node node_moving_at(Vec2 velocity, double rim) {
    return (Node){(float)velocity.x, (float)velocity.y, (float)rim};
}

uint32_t solver_fixed_node(Solver *solver, Vec2 velocity, double rim) {
    solver->nodes[solver->node_count] = node_moving_at(velocity, rim);
    return solver->node_count++;
}

// Gives each pair the first colour that neither of its bodies has, and returns how many there are.
// Past the colours that a mask holds, a body's pairs take ever later ones.
static uint32_t colour_pairs(Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    size_t mark = scratch->used;
    uint32_t *masks = SCRATCH_ZEROED(scratch, uint32_t, solver->member_count + 1);
    uint32_t *extras = SCRATCH_ZEROED(scratch, uint32_t, solver->member_count + 1);
    uint32_t count = 0, fixed = solver->member_count;
    for (size_t i = 0; i < solver->pairs.count; i++) {
        PairContact *pair = &solver->pairs.items[i];
        uint32_t a = solver->node_of[pair->a], b = solver->node_of[pair->b];
        uint32_t unused = ~(masks[a] | masks[b]);
        if (unused) {
            pair->place = (uint32_t)__builtin_ctz(unused);
            masks[a] |= 1U << pair->place;
            masks[b] |= 1U << pair->place;
        } else {
            uint32_t extra = extras[a] > extras[b] ? extras[a] : extras[b];
            pair->place = MASK_COLOURS + extra;
            extras[a] = extras[b] = extra + 1;
        }
        masks[fixed] = extras[fixed] = 0;
        if (pair->place >= count) count = pair->place + 1;
    }
    scratch_rewind(scratch, mark);
    return count;
}

// Gives each pair its lane. The lanes left over at the end of a colour are inert.
static void lay_out_batches(Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    uint32_t colours = solver->colour_count, batches = 0;
    uint32_t *next = SCRATCH_ZEROED(scratch, uint32_t, colours);
    solver->colour_starts = SCRATCH_ARRAY(scratch, uint32_t, colours + 1);
    for (size_t i = 0; i < solver->pairs.count; i++) next[solver->pairs.items[i].place]++;
    for (uint32_t colour = 0; colour < colours; colour++) {
        solver->colour_starts[colour] = batches;
        batches += (next[colour] + KERNEL_BATCH - 1) / KERNEL_BATCH;
        next[colour] = solver->colour_starts[colour] * KERNEL_BATCH;
    }
    solver->colour_starts[colours] = batches;
    solver->batches = SCRATCH_ARRAY(scratch, ContactBatch, batches);
    uint32_t idle = solver_fixed_node(solver, (Vec2){0, 0}, 0) * NODE_FLOATS;
    for (uint32_t colour = 0; colour < colours; colour++) {
        ContactBatch *last = &solver->batches[solver->colour_starts[colour + 1] - 1];
        memset(last, 0, sizeof *last);
        for (int lane = 0; lane < KERNEL_BATCH; lane++) last->a[lane] = last->b[lane] = idle;
    }
    for (size_t i = 0; i < solver->pairs.count; i++)
        solver->pairs.items[i].place = next[solver->pairs.items[i].place]++;
}

static inline uint32_t pair_node(Solver *solver, uint32_t index, const Material *materials,
                                 Material *material) {
    uint32_t node = solver->node_of[index];
    if (node < solver->member_count) {
        *material = materials[node];
        return node;
    }
    const Body *body = &solver->step->world->bodies[index];
    *material = material_of(solver->step->world, index);
    return solver_fixed_node(solver, body->velocity, body->spin * body->radius);
}

static void prepare_pairs(Solver *solver, const Material *materials) {
    for (size_t i = 0; i < solver->pairs.count; i++) {
        const PairContact *pair = &solver->pairs.items[i];
        ContactBatch *batch = &solver->batches[pair->place / KERNEL_BATCH];
        uint32_t lane = pair->place % KERNEL_BATCH;
        Material a, b;
        uint32_t node_a = pair_node(solver, pair->a, materials, &a);
        uint32_t node_b = pair_node(solver, pair->b, materials, &b);
        double mass = 1 / (a.inverse_mass + b.inverse_mass);
        float share_a = (float)(a.inverse_mass * mass), share_b = (float)(b.inverse_mass * mass);
        float normal = pair->normal * solver->h, tangent = pair->tangent * solver->h;
        batch->a[lane] = node_a * NODE_FLOATS;
        batch->b[lane] = node_b * NODE_FLOATS;
        batch->nx[lane] = pair->nx;
        batch->ny[lane] = pair->ny;
        batch->first_gap[lane] = batch->gap[lane] = pair->gap;
        batch->share_a[lane] = share_a;
        batch->share_b[lane] = share_b;
        batch->turn_a[lane] = share_a * a.turn;
        batch->turn_b[lane] = share_b * b.turn;
        batch->friction[lane] = (float)rules_friction(a.friction, b.friction);
        batch->push_speed[lane] = (float)PUSH_RATE * (a.radius < b.radius ? a.radius : b.radius);
        batch->normal[lane] = normal;
        batch->tangent[lane] = tangent;
        batch->total[lane] = 0;

        float x = normal * pair->nx - tangent * pair->ny;
        float y = normal * pair->ny + tangent * pair->nx;
        *(Quad *)&solver->nodes[node_a] += (Quad){x, y, -tangent * a.turn} * share_a;
        *(Quad *)&solver->nodes[node_b] -= (Quad){x, y, tangent * b.turn} * share_b;
    }
}

typedef struct Pass {
    const Solver *solver;
    void (*kernel)(ContactBatch *batches, uint32_t count, Node *nodes, Softness softness);
    Softness softness;
    uint32_t first, count, tasks;
} Pass;

static void run_part_of_pass(void *context, uint32_t task) {
    const Pass *pass = context;
    uint32_t first = (uint32_t)((uint64_t)pass->count * task / pass->tasks);
    uint32_t end = (uint32_t)((uint64_t)pass->count * (task + 1) / pass->tasks);
    pass->kernel(pass->solver->batches + pass->first + first, end - first, pass->solver->nodes,
                 pass->softness);
}

static void run_pass(Pass pass) {
    const Solver *solver = pass.solver;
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
    for (uint32_t i = 0; i < solver->member_count; i++) {
        Quad *velocity = (Quad *)&solver->nodes[i], now = *velocity;
        *velocity = now + (now - before[i]);
        before[i] = now;
    }
    walls_warm(solver);
    joints_warm(solver);
}

static void take_substeps(Solver *solver, Quad *before) {
    const Kernels *kernels = solver->step->workspace->kernels;
    float h = solver->h, damping = 2 * CONTACT_DAMPING + CONTACT_STIFFNESS;
    Softness softness = {1 / h, CONTACT_STIFFNESS / damping / h, 1 / (CONTACT_STIFFNESS * damping)};
    for (int substep = 0; substep < solver->substeps; substep++) {
        if (substep > 0) warm_start(solver, before);
        joints_push(solver);
        run_pass((Pass){solver, kernels->push, softness});
        walls_push(solver);
        Quad *quads = (Quad *)solver->nodes;
        for (uint32_t i = 0; i < solver->node_count; i++) quads[2 * i + 1] += quads[2 * i] * h;
        joints_relax(solver);
        run_pass((Pass){solver, kernels->relax, softness});
        walls_relax(solver, solver->step->dt * (substep + 1) / solver->substeps);
    }
}

float solver_pair_total(const Solver *solver, const PairContact *contact) {
    return solver->batches[contact->place / KERNEL_BATCH].total[contact->place % KERNEL_BATCH];
}

// Gives a member the path that ends where the solver left it, and as fast. Any change of velocity
// beyond what free fall could make comes at the start: spread over the step, it would go on
// after a bounce and add to it.
static void drive(Solver *solver, uint32_t index, const Node *node) {
    Step *step = solver->step;
    Body *body = &step->world->bodies[index];
    double dt = step->dt;
    Path free = step_path(step, index);
    Node first = node_moving_at(body->velocity, body->spin * body->radius);
    Vec2 change =
        vec2_saturate((Vec2){node->vx - first.vx, node->vy - first.vy}, PHYSICS_MAX_SPEED);
    Vec2 motion = vec2_saturate((Vec2){node->dx, node->dy}, PHYSICS_MAX_SPEED * dt);
    Vec2 velocity = vec2_add(body->velocity, change), acceleration = vec2_scale(change, 1 / dt);
    double most = vec2_length2(free.acceleration), square = vec2_length2(acceleration);
    if (square > most) acceleration = vec2_scale(acceleration, sqrt(most / square));

    Vec2 error = vec2_sub(motion, path_displacement(&free, dt));
    if (vec2_taxicab(error) > 2 * NEIGHBOUR_MARGIN * body->radius) body->flags &= ~BODY_CALM;
    body->spin = saturate(body->spin + (node->rim - first.rim) / body->radius, PHYSICS_MAX_SPIN);
    body->velocity = vec2_add_scaled(vec2_scale(motion, 1 / dt), acceleration, -dt / 2);
    Vec2 drift = vec2_sub(vec2_add_scaled(body->velocity, acceleration, dt), velocity);
    step->tracks[index] = (Track){acceleration, drift};
    body->flags |= BODY_TRACKED;
}

// A member that nothing has pushed keeps its exact path.
static void finish(Solver *solver) {
    Body *bodies = solver->step->world->bodies;
    uint8_t *driven = SCRATCH_ZEROED(solver->step->scratch, uint8_t, solver->member_count + 1);
    float inverse_h = 1 / solver->h, most = PHYSICS_MAX_SPEED;
    for (size_t i = 0; i < solver->pairs.count; i++) {
        PairContact *pair = &solver->pairs.items[i];
        const ContactBatch *batch = &solver->batches[pair->place / KERNEL_BATCH];
        uint32_t lane = pair->place % KERNEL_BATCH;
        bool sound = batch->normal[lane] < most,
             pushed = (batch->total[lane] > 0) | (pair->gap < 0);
        pair->normal = sound ? batch->normal[lane] * inverse_h : 0;
        pair->tangent = sound ? batch->tangent[lane] * inverse_h : 0;
        pair->pushed = pushed;
        driven[solver->node_of[pair->a]] |= pushed;
        driven[solver->node_of[pair->b]] |= pushed;
    }
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *wall = &solver->walls.items[i];
        bool sound = wall->normal < most;
        wall->normal = sound ? wall->normal * inverse_h : 0;
        wall->tangent = sound ? wall->tangent * inverse_h : 0;
        driven[wall->node] |= wall->total > 0 || wall->first_gap < 0;
    }
    joints_finish(solver);
    for (uint32_t node = 0; node < solver->member_count; node++) {
        uint32_t index = solver->members[node];
        if (driven[node]) bodies[index].flags |= BODY_DRIVEN;
        if (bodies[index].flags & BODY_DRIVEN) drive(solver, index, &solver->nodes[node]);
    }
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
    Material *materials = SCRATCH_ARRAY(step->scratch, Material, members);
    for (uint32_t i = 0; i < members; i++) {
        uint32_t index = solver->members[i];
        const Body *body = &world->bodies[index];
        Vec2 gain = vec2_scale(step_acceleration(step, index), solver->h);
        Node node = node_moving_at(body->velocity, body->spin * body->radius);
        before[i] = (Quad){node.vx, node.vy, node.rim};
        solver->nodes[i] = (Node){node.vx + (float)gain.x, node.vy + (float)gain.y, node.rim};
        materials[i] = material_of(world, index);
    }
    solver->colour_count = colour_pairs(solver);
    lay_out_batches(solver);
    prepare_pairs(solver, materials);
    walls_prepare(solver);
    joints_prepare(solver);
    take_substeps(solver, before);
    finish(solver);
}
