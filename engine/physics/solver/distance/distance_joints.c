// Makes a constraint of each joint. Springs are solved one at a time, and rods and ropes are strung
// into chains for joint_chain.c. Where that begins to fail, they are handed to linkage.c.
#include "physics/solver/distance/distance_joints.h"

#include "physics/solver/distance/joint_chain.h"
#include "physics/solver/distance/linkage.h"

// The same test as a linkage's.
#define TAUT ((float)TRUSS_TAUT)
// The friction at the ends of a rod in a frame, as a share of its impulse.
#define FRAME_FRICTION 0.002F
// The square of the most radians that a lone spring goes through in a substep.
#define SPRING_LIMIT 0.25

// The chain solver is failing at this tension, in the unit of TAUT; at a stretch that grows past
// this share of the length; or when it leaves a rod of a frame parting at this many lengths a
// second.
#define FAILING_TENSION 1.0F
#define FAILING_STRETCH 0.015F
#define FAILING_SPEED 0.03F
// It fails too on a chain between fixed ends that is within this share of straight.
#define FAILING_SLACK 0.002

// Finds the direction and the stretch, where the bodies are now. If they coincide, the direction
// stays as it was.
static void measure(DistanceConstraint *link) {
    Vec2 offset = distance_offset(link);
    double distance = vec2_length(offset);
    link->stretch = (float)(distance - link->length);
    link->inverse_distance = 0;
    if (distance < 1e-9) return;

    double inverse = 1 / distance;
    link->nx = (float)(offset.x * inverse);
    link->ny = (float)(offset.y * inverse);
    link->inverse_distance = (float)inverse;
}

static const Joint *joint_at(const Solver *solver, uint32_t edge) {
    return world_joint(solver->step->world, edge_joint(edge));
}

// The solver index of the body at a joint edge: Solver.dynamic_count for anything fixed.
static uint32_t solver_index_at(const Solver *solver, uint32_t edge) {
    BodyId body = joint_end(joint_at(solver, edge), edge_side(edge))->body;
    return body.generation ? solver->solver_index[body.index] : solver->dynamic_count;
}

// Of a dynamic solver body.
static uint32_t first_edge(const Solver *solver, uint32_t solver_index) {
    return world_detail(solver->step->world, solver->dynamic[solver_index])->first_joint;
}

// One end of a constraint. What is fixed has no inverse mass and no radius.
typedef struct JointAnchor {
    uint32_t solver_index;
    Vec2 position;
    double inverse_mass, radius;
} JointAnchor;

static JointAnchor make_anchor(Solver *solver, uint32_t edge) {
    const World *world = solver->step->world;
    const JointEnd *end = joint_end(joint_at(solver, edge), edge_side(edge));
    if (!end->body.generation) {
        uint32_t point = solver_add_fixed_body(solver, (Vec2){0, 0}, 0);
        return (JointAnchor){.solver_index = point, .position = end->point};
    }

    const Body *body = world_body(world, end->body);
    uint32_t solver_index = solver_index_at(solver, edge);
    if (solver_index == solver->dynamic_count) {
        uint32_t stand_in = solver_add_fixed_body(solver, body->velocity, 0);
        return (JointAnchor){.solver_index = stand_in, .position = body->position};
    }

    return (JointAnchor){
        .solver_index = solver_index,
        .position = body->position,
        .inverse_mass = step_inverse_mass(world, end->body.index),
        .radius = body->radius,
    };
}

// Whether the body at an edge is dynamic, and three or more rods meet there.
static bool is_braced(const Solver *solver, uint32_t edge) {
    uint32_t solver_index = solver_index_at(solver, edge);
    if (solver_index == solver->dynamic_count) return false;

    uint32_t rods = 0;
    uint32_t next = first_edge(solver, solver_index);
    for (int tried = 0; next != NO_INDEX && tried < JOINTS_TRIED; tried++) {
        rods += joint_at(solver, next)->def.type == JOINT_ROD;
        next = world_next_edge(solver->step->world, next);
    }
    return rods >= 3;
}

// Adds the constraint whose `a` is at `edge`, and applies its warm start.
static DistanceConstraint *add_constraint(Solver *solver, uint32_t edge, bool continues) {
    Joint *joint = world_joint(solver->step->world, edge_joint(edge));
    JointAnchor a = make_anchor(solver, edge);
    JointAnchor b = make_anchor(solver, edge_opposite(edge));
    double mass = 1 / (a.inverse_mass + b.inverse_mass);
    bool is_in_frame = joint->def.type == JOINT_ROD &&
                       (is_braced(solver, edge) || is_braced(solver, edge_opposite(edge)));

    DistanceConstraint *link = &solver->distances[solver->distance_count++];
    *link = (DistanceConstraint){
        .joint = joint,
        .type = joint->def.type,
        .continues = continues,
        .is_stiff = is_in_frame,
        .a = &solver->bodies[a.solver_index],
        .b = &solver->bodies[b.solver_index],
        .displacement_a = &solver->displacements[a.solver_index],
        .displacement_b = &solver->displacements[b.solver_index],
        .share_a = (float)(a.inverse_mass * mass),
        .share_b = (float)(b.inverse_mass * mass),
        .mass = mass,
        .offset = vec2_sub(a.position, b.position),
        .length = joint->def.length,
        .ny = edge_side(edge) ? -1 : 1, // for ends that coincide
        .pull_speed = (float)(ROD_PULL_RATE * (joint->def.length + a.radius + b.radius)),
    };

    measure(link);
    distance_set_impulse(link, joint->warm_starts[0] * solver->h);
    return link;
}

static bool moves_a_body(const Solver *solver, uint32_t joint) {
    const World *world = solver->step->world;
    if (!slot_in_use(&world_joint(world, joint)->slot)) return false;
    if (!rigid_joins_centers(world, world_joint(world, joint))) return false;
    return solver_index_at(solver, edge_of(joint, 0)) < solver->dynamic_count ||
           solver_index_at(solver, edge_of(joint, 1)) < solver->dynamic_count;
}

static bool is_spring(const Solver *solver, uint32_t joint) {
    return world_joint(solver->step->world, joint)->def.type == JOINT_SPRING;
}

// A spring is explicit, so that it keeps its energy, and is made no stiffer than a substep can
// follow. The springs at one body add their stiffness, so the counts at each end lower that limit.
static void tune_spring(const Solver *solver, DistanceConstraint *link, uint32_t springs_at_a,
                        uint32_t springs_at_b) {
    const JointDef *def = &link->joint->def;
    double h = solver->h;
    double crowding = springs_at_a * (double)link->share_a + springs_at_b * (double)link->share_b;
    double radians = lesser(MATHS_TAU * def->hertz * h, sqrt(SPRING_LIMIT / crowding));

    link->is_stiff = radians * solver->substeps * sqrt(crowding) > 1;
    link->stiffness = (float)(radians * radians / h);
    link->damping = (float)(2 * def->damping * radians);
}

static void add_springs(Solver *solver) {
    uint32_t limit = solver->step->world->joints.limit;
    uint32_t *counts = SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->dynamic_count + 1);
    for (uint32_t joint = 0; joint < limit; joint++) {
        if (!is_spring(solver, joint) || !moves_a_body(solver, joint)) continue;
        counts[solver_index_at(solver, edge_of(joint, 0))]++;
        counts[solver_index_at(solver, edge_of(joint, 1))]++;
    }
    counts[solver->dynamic_count] = 0;

    for (uint32_t joint = 0; joint < limit; joint++) {
        if (!is_spring(solver, joint) || !moves_a_body(solver, joint)) continue;
        DistanceConstraint *link = add_constraint(solver, edge_of(joint, 0), false);
        uint32_t at_a = counts[solver_index_at(solver, edge_of(joint, 0))];
        uint32_t at_b = counts[solver_index_at(solver, edge_of(joint, 1))];
        tune_spring(solver, link, at_a, at_b);
    }
    solver->spring_count = solver->distance_count;
}

typedef struct ChainBuilder {
    Solver *solver;
    bool *taken;          // by joint: it is in a chain, or belongs in none
    uint32_t *last_chain; // by solver body: the number of the last chain that passed it
    uint32_t chain;       // the number of the one being built, from 1
    uint32_t *edges;      // at which it enters each of its joints
    uint32_t count;
} ChainBuilder;

// An edge by which the chain can leave a dynamic body for one that it has not passed, or NO_INDEX.
static uint32_t find_way_on(const ChainBuilder *builder, uint32_t solver_index) {
    const Solver *solver = builder->solver;
    uint32_t edge = first_edge(solver, solver_index);
    for (int tried = 0; edge != NO_INDEX && tried < JOINTS_TRIED; tried++) {
        if (!builder->taken[edge_joint(edge)]) {
            uint32_t far = solver_index_at(solver, edge_opposite(edge));
            if (builder->last_chain[far] != builder->chain) return edge;
        }
        edge = world_next_edge(solver->step->world, edge);
    }
    return NO_INDEX;
}

// Goes on from the far end of the last joint for as long as it can. Anything fixed ends a chain.
static void extend_chain(ChainBuilder *builder) {
    for (;;) {
        uint32_t last = builder->edges[builder->count - 1];
        builder->taken[edge_joint(last)] = true;

        uint32_t far = solver_index_at(builder->solver, edge_opposite(last));
        if (far == builder->solver->dynamic_count) return;
        builder->last_chain[far] = builder->chain;

        uint32_t next = find_way_on(builder, far);
        if (next == NO_INDEX) return;
        builder->edges[builder->count++] = next;
    }
}

static void reverse_chain(ChainBuilder *builder) {
    uint32_t *edges = builder->edges;
    for (uint32_t low = 0; 2 * low < builder->count; low++) {
        uint32_t high = builder->count - 1 - low;
        uint32_t first = edges[low];
        uint32_t last = edges[high];
        edges[low] = edge_opposite(last);
        edges[high] = edge_opposite(first);
    }
}

// Whether a chain is drawn straight between fixed ends, where its system is singular.
static bool is_straight_span(const DistanceConstraint *first, const DistanceConstraint *last) {
    if (first->share_a != 0 || last->share_b != 0) return false;

    Vec2 span = {0, 0};
    double length = 0;
    for (const DistanceConstraint *link = first; link <= last; link++) {
        span = vec2_add(span, link->offset);
        length += link->length;
    }
    return length < (1 + FAILING_SLACK) * vec2_length(span);
}

// Grows a chain from one joint, in one direction and then in the other.
static void add_chain(ChainBuilder *builder, uint32_t joint) {
    Solver *solver = builder->solver;
    builder->chain++;
    builder->edges[0] = edge_of(joint, 1);
    builder->count = 1;
    uint32_t start = solver_index_at(solver, builder->edges[0]);
    if (start < solver->dynamic_count) builder->last_chain[start] = builder->chain;

    extend_chain(builder);
    reverse_chain(builder);
    extend_chain(builder);

    DistanceConstraint *first = &solver->distances[solver->distance_count];
    for (uint32_t i = 0; i < builder->count; i++) add_constraint(solver, builder->edges[i], i > 0);
    first->is_singular = is_straight_span(first, first + builder->count - 1);
}

static void add_chains(Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    uint32_t limit = solver->step->world->joints.limit;
    ChainBuilder builder = {
        .solver = solver,
        .taken = SCRATCH_ARRAY(scratch, bool, limit),
        .last_chain = SCRATCH_ZEROED(scratch, uint32_t, solver->dynamic_count + 1),
        .edges = SCRATCH_ARRAY(scratch, uint32_t, limit),
    };
    for (uint32_t joint = 0; joint < limit; joint++)
        builder.taken[joint] = is_spring(solver, joint) || !moves_a_body(solver, joint);

    for (uint32_t joint = 0; joint < limit; joint++)
        if (!builder.taken[joint]) add_chain(&builder, joint);
}

void distance_joints_prepare(Solver *solver) {
    uint32_t count = solver->step->world->joints.count;
    if (count == 0) return;

    solver->distances = SCRATCH_ARRAY(solver->step->scratch, DistanceConstraint, count);
    add_springs(solver);
    add_chains(solver);
    linkages_gather(solver);
}

void distance_joints_warm_start(Solver *solver) {
    for (uint32_t i = 0; i < solver->distance_count; i++) {
        DistanceConstraint *link = &solver->distances[i];
        if (link->in_linkage) continue;
        float x = link->impulse * link->nx - link->applied.x;
        float y = link->impulse * link->ny - link->applied.y;
        distance_apply(link, x, y);
    }
}

// The speed at which a slack rope would just go tight within the substep. A rope that is pulling is
// tight, even if restoring other lengths has just shortened it.
static float allowed_parting(const DistanceConstraint *link, float h) {
    bool is_slack = link->type == JOINT_ROPE && link->stretch < 0 && link->impulse == 0;
    return is_slack ? -link->stretch / h : 0;
}

// The relative speed across the joint.
static inline float swing_speed(const DistanceConstraint *link) {
    return (link->a->vy - link->b->vy) * link->nx - (link->a->vx - link->b->vx) * link->ny;
}

// A frame's rods are never quite solved together, and what is left over grows with their impulse.
// It would slowly drive a wheel round, but for a little friction.
static void brake_swing(DistanceConstraint *link) {
    float loss = (float)saturate(swing_speed(link), FRAME_FRICTION * fabsf(link->impulse));
    distance_apply(link, loss * link->ny, -loss * link->nx);
}

// A straight move of v h across a joint of length r lengthens it by (v h)^2 / 2r, so it is drawn in
// by as much; without that a pendulum would run down. A substep cannot follow the zigzag of a taut
// chain, so there the swing is left to lose its energy.
static float centripetal_speed(const DistanceConstraint *link, float h) {
    float swing = swing_speed(link);
    float turn = swing * h * link->inverse_distance;
    bool is_taut = fabsf(link->impulse) * h * link->inverse_distance > TAUT || turn * turn > TAUT;
    return is_taut ? 0 : swing * turn / 2;
}

// The impulse is explicit in the stretch and implicit in the damping, which keeps any damping
// stable.
static void solve_spring(DistanceConstraint *link) {
    float wanted = -link->stiffness * link->stretch - link->damping * distance_parting_speed(link);
    distance_set_impulse(link, link->impulse + (wanted - link->impulse) / (1 + link->damping));
}

// The index after the last link of the chain that starts at `first`.
static uint32_t end_of_chain(const Solver *solver, uint32_t first) {
    uint32_t end = first + 1;
    while (end < solver->distance_count && solver->distances[end].continues) end++;
    return end;
}

static void solve_chain_velocities(const Solver *solver) {
    for (uint32_t first = solver->spring_count; first < solver->distance_count;) {
        uint32_t end = end_of_chain(solver, first);
        if (!solver->distances[first].in_linkage)
            joint_chain_solve_velocities(solver->distances + first, solver->distances + end);
        first = end;
    }
}

static void measure_growth(DistanceConstraint *link) {
    float before = link->stretch;
    measure(link);
    link->has_grown = fabsf(link->stretch) > fabsf(before);
}

static void solve_chain_positions(const Solver *solver) {
    for (uint32_t first = solver->spring_count; first < solver->distance_count;) {
        uint32_t end = end_of_chain(solver, first);
        if (!solver->distances[first].in_linkage) {
            for (uint32_t i = first; i < end; i++) measure_growth(&solver->distances[i]);
            joint_chain_solve_positions(solver->distances + first, solver->distances + end,
                                        solver->h);
        }
        first = end;
    }
}

// Whether the chain solver, which has just solved the velocities, is getting a link wrong.
static bool is_overloaded(const DistanceConstraint *link, float h) {
    float length = (float)distance_size(link);
    if (link->is_singular && link->impulse != 0) return true;
    if (link->continues && fabsf(link->impulse) * h > FAILING_TENSION * length) return true;
    return link->is_stiff && fabsf(distance_parting_speed(link)) > FAILING_SPEED * length;
}

// The same once the bodies have moved. A stretch that the scene or a blow has made only shrinks.
static bool is_giving_way(const DistanceConstraint *link, float h) {
    (void)h;
    float stretch = link->type == JOINT_ROPE ? link->stretch : fabsf(link->stretch);
    return link->has_grown && stretch > FAILING_STRETCH * (float)distance_size(link);
}

static inline void hand_over(Solver *solver, bool is_failing(const DistanceConstraint *, float)) {
    bool has_any = false;
    for (uint32_t i = solver->spring_count; i < solver->distance_count; i++) {
        DistanceConstraint *link = &solver->distances[i];
        if (link->is_gathered || !is_failing(link, solver->h)) continue;
        link->joint->needs_linkage = true;
        has_any = true;
    }
    if (has_any) linkages_gather(solver);
}

void distance_joints_solve(Solver *solver) {
    for (uint32_t i = 0; i < solver->spring_count; i++) solve_spring(&solver->distances[i]);

    for (uint32_t i = solver->spring_count; i < solver->distance_count; i++) {
        DistanceConstraint *link = &solver->distances[i];
        if (link->in_linkage) continue;
        if (link->is_stiff) brake_swing(link);
        link->target = allowed_parting(link, solver->h) - centripetal_speed(link, solver->h);
    }
    solve_chain_velocities(solver);

    hand_over(solver, is_overloaded);
    linkages_solve(solver);
}

void distance_joints_relax(Solver *solver) {
    solve_chain_positions(solver);
    hand_over(solver, is_giving_way);
    linkages_relax(solver);

    for (uint32_t i = 0; i < solver->distance_count; i++) {
        DistanceConstraint *link = &solver->distances[i];
        if (link->in_linkage) continue;
        measure(link);
        link->target = allowed_parting(link, solver->h);
    }
    solve_chain_velocities(solver);

    for (uint32_t i = 0; i < solver->distance_count; i++)
        solver->distances[i].total += solver->distances[i].impulse;
}

void distance_joints_bounce(Solver *solver) {
    linkages_bounce(solver);
    solve_chain_velocities(solver);
}

static void flag_if_dynamic(const Solver *solver, const SolverBody *body, uint32_t flags) {
    size_t solver_index = (size_t)(body - solver->bodies);
    if (solver_index < solver->dynamic_count)
        solver->step->world->bodies[solver->dynamic[solver_index]].flags |= flags;
}

void distance_joints_finish(Solver *solver) {
    linkages_finish(solver);
    for (uint32_t i = 0; i < solver->distance_count; i++) {
        const DistanceConstraint *link = &solver->distances[i];
        bool is_sound = fabsf(link->impulse) < PHYSICS_MAX_SPEED;
        link->joint->warm_starts[0] = is_sound ? link->impulse / solver->h : 0;
        link->joint->load =
            saturate(fabsf(link->total), PHYSICS_MAX_SPEED) * link->mass * solver->step->inverse_dt;
        if (!link->acted) continue;

        // A bounce would stretch a stiff joint for the rest of a step, and so feed it energy.
        uint32_t flags = BODY_DRIVEN | (link->is_stiff ? BODY_JAMMED : 0);
        flag_if_dynamic(solver, link->a, flags);
        flag_if_dynamic(solver, link->b, flags);
    }
}
