// Springs, rods and ropes. Their directions are found again at every substep.
//
// One impulse after another would take many passes to carry a pull along a chain, so rods and ropes
// are strung into chains, and each chain's tridiagonal system is solved at once.
#include "physics/solver/solver.h"

// The share of a rod's error that a substep removes, and at most how many lengths or radii a
// second.
#define ROD_RECOVERY 0.6F
#define ROD_PULL_RATE 60
// Added to the diagonal of a chain's system, which is singular for a straight one with fixed ends.
#define REGULARITY 1e-4
// A joint is taut when its impulse alone would swing it by the root of this many radians a substep.
#define TAUT 0.002F
// A rope within this share of its length is solved as if it might go tight.
#define NEARLY_TIGHT 0.001
// Of the ends of a rod in a frame, as a share of its load.
#define FRAME_FRICTION 0.002F
// The square of the most radians that a lone spring goes through in a substep.
#define SPRING_LIMIT 0.25

// How many of a body's joints are tried for the next of a chain, and how often a chain is solved
// to find which of its ropes are slack.
enum { JOINTS_TRIED = 8, SLACK_ROUNDS = 3 };

struct JointLink {
    Joint *joint;
    JointType type;
    bool continues; // its `a` is the `b` of the link before
    bool acted;
    bool quick; // to undo a bounce: a stiff spring, or a rod of a rigid frame
    SolverBody *a, *b;
    Displacement *motion_a, *motion_b;
    float share_a, share_b;
    Vec2 offset; // of `a` from `b`, at the start of the step
    double length;
    float nx, ny, stretch, inverse_distance;
    float stiffness, damping; // a spring's impulse for each unit of stretch, and of speed
    float pull_speed;
    float impulse; // outwards
    Applied applied;
    float target; // the speed of parting wanted
    bool slack;
    double upper, change; // of its row in the chain's system
};

static void aim(JointLink *link) {
    Vec2 motion = {link->motion_a->dx - link->motion_b->dx,
                   link->motion_a->dy - link->motion_b->dy};
    Vec2 offset = vec2_add(link->offset, motion);
    double distance = vec2_length(offset);
    link->stretch = (float)(distance - link->length);
    link->inverse_distance = 0;
    if (distance < 1e-9) return;
    double inverse = 1 / distance;
    link->nx = (float)(offset.x * inverse);
    link->ny = (float)(offset.y * inverse);
    link->inverse_distance = (float)inverse;
}

static inline void add_velocity(JointLink *link, float x, float y) {
    link->a->vx += x * link->share_a;
    link->a->vy += y * link->share_a;
    link->b->vx -= x * link->share_b;
    link->b->vy -= y * link->share_b;
}

static inline void apply(JointLink *link, float x, float y) {
    add_velocity(link, x, y);
    link->applied.x += x;
    link->applied.y += y;
}

static inline void set_impulse(JointLink *link, float impulse) {
    if (link->type == JOINT_ROPE && impulse > 0) impulse = 0;
    apply(link, (impulse - link->impulse) * link->nx, (impulse - link->impulse) * link->ny);
    link->impulse = impulse;
    link->acted |= impulse != 0;
}

// A link of world.h, here for a joint taken from that end to its other.
static JointEnd end_at(const World *world, uint32_t link) {
    const JointDef *def = &world_joint(world, link / 2)->def;
    return link % 2 ? def->b : def->a;
}

// The member count for what is fixed.
static uint32_t node_at(const Solver *solver, uint32_t link) {
    BodyId body = end_at(solver->step->world, link).body;
    return body.generation ? solver->node_of[body.index] : solver->member_count;
}

typedef struct End {
    SolverBody *node;
    Vec2 position;
    double inverse_mass, radius;
} End;

static End end_of(Solver *solver, uint32_t link) {
    const World *world = solver->step->world;
    JointEnd end = end_at(world, link);
    const Body *body = end.body.generation ? world_body(world, end.body) : &(Body){end.point};
    uint32_t node = node_at(solver, link);
    if (node == solver->member_count)
        return (End){&solver->nodes[solver_fixed_node(solver, body->velocity, 0)], body->position};
    return (End){&solver->nodes[node], body->position, step_inverse_mass(world, end.body.index),
                 body->radius};
}

// Whether three or more rods meet at a member.
static bool is_braced(const Solver *solver, uint32_t link) {
    const World *world = solver->step->world;
    uint32_t node = node_at(solver, link), rods = 0;
    if (node == solver->member_count) return false;
    uint32_t next = world_detail(world, solver->members[node])->first_joint;
    for (int tried = 0; next != NO_INDEX && tried < JOINTS_TRIED; tried++) {
        rods += world_joint(world, next / 2)->def.type == JOINT_ROD;
        next = world_joint(world, next / 2)->next[next % 2];
    }
    return rods >= 3;
}

static JointLink *add_link(Solver *solver, uint32_t from, bool continues) {
    Joint *joint = world_joint(solver->step->world, from / 2);
    End a = end_of(solver, from), b = end_of(solver, from ^ 1);
    double mass = 1 / (a.inverse_mass + b.inverse_mass), length = joint->def.length;
    JointLink *link = &solver->links[solver->link_count++];
    *link = (JointLink){joint,
                        joint->def.type,
                        continues,
                        false,
                        false,
                        a.node,
                        b.node,
                        &solver->motions[a.node - solver->nodes],
                        &solver->motions[b.node - solver->nodes],
                        (float)(a.inverse_mass * mass),
                        (float)(b.inverse_mass * mass),
                        vec2_sub(a.position, b.position),
                        length,
                        .ny = from % 2 ? -1 : 1,
                        .pull_speed = (float)(ROD_PULL_RATE * (length + a.radius + b.radius))};
    aim(link);
    link->quick =
        link->type == JOINT_ROD && (is_braced(solver, from) || is_braced(solver, from ^ 1));
    set_impulse(link, joint->warm_start * solver->h);
    return link;
}

typedef struct Stringer {
    Solver *solver;
    bool *taken;      // by joint
    uint32_t *chains; // by node: the last that passed it
    uint32_t *links;  // of the chain being strung
    uint32_t chain, count;
} Stringer;

// Goes on from the far end of the last link for as long as it can, passing no body twice.
static void extend_chain(Stringer *stringer) {
    const Solver *solver = stringer->solver;
    const World *world = solver->step->world;
    for (;;) {
        uint32_t last = stringer->links[stringer->count - 1], node = node_at(solver, last ^ 1);
        stringer->taken[last / 2] = true;
        if (node == solver->member_count) return;
        stringer->chains[node] = stringer->chain;
        uint32_t next = world_detail(world, solver->members[node])->first_joint;
        for (int tried = 0;; tried++, next = world_joint(world, next / 2)->next[next % 2]) {
            if (next == NO_INDEX || tried == JOINTS_TRIED) return;
            if (!stringer->taken[next / 2] &&
                stringer->chains[node_at(solver, next ^ 1)] != stringer->chain)
                break;
        }
        stringer->links[stringer->count++] = next;
    }
}

static void string_chain(Stringer *stringer, uint32_t joint) {
    Solver *solver = stringer->solver;
    uint32_t *links = stringer->links, start = node_at(solver, 2 * joint + 1);
    stringer->chain++;
    if (start < solver->member_count) stringer->chains[start] = stringer->chain;
    links[0] = 2 * joint + 1;
    stringer->count = 1;
    extend_chain(stringer);
    for (uint32_t low = 0, high = stringer->count; low < high; low++) {
        uint32_t first = links[low], last = links[--high];
        links[low] = last ^ 1;
        links[high] = first ^ 1;
    }
    extend_chain(stringer);
    for (uint32_t i = 0; i < stringer->count; i++) add_link(solver, links[i], i > 0);
}

// A spring is explicit, so that it keeps its energy, and is made no stiffer than a substep can
// follow. The counts are of the springs at each end.
static void tune_spring(const Solver *solver, JointLink *link, uint32_t at_a, uint32_t at_b) {
    double h = solver->h;
    double crowding = at_a * (double)link->share_a + at_b * (double)link->share_b;
    double angle = lesser(MATHS_TAU * link->joint->def.hertz * h, sqrt(SPRING_LIMIT / crowding));
    link->quick = angle * solver->substeps * sqrt(crowding) > 1;
    link->stiffness = (float)(angle * angle / h);
    link->damping = (float)(2 * link->joint->def.damping * angle);
}

static bool moves_a_member(const Solver *solver, uint32_t joint) {
    return slot_in_use(&world_joint(solver->step->world, joint)->slot) &&
           (node_at(solver, 2 * joint) < solver->member_count ||
            node_at(solver, 2 * joint + 1) < solver->member_count);
}

void joints_prepare(Solver *solver) {
    const World *world = solver->step->world;
    Scratch *scratch = solver->step->scratch;
    uint32_t limit = world->joints.limit;
    if (world->joints.count == 0) return;
    solver->links = SCRATCH_ARRAY(scratch, JointLink, world->joints.count);
    Stringer stringer = {solver, SCRATCH_ARRAY(scratch, bool, limit),
                         SCRATCH_ZEROED(scratch, uint32_t, solver->member_count + 1),
                         SCRATCH_ARRAY(scratch, uint32_t, limit)};
    uint32_t *springs = SCRATCH_ZEROED(scratch, uint32_t, solver->member_count + 1);
    for (uint32_t joint = 0; joint < limit; joint++) {
        bool moves = moves_a_member(solver, joint);
        stringer.taken[joint] = !moves || world_joint(world, joint)->def.type == JOINT_SPRING;
        for (uint32_t end = 0; moves && stringer.taken[joint] && end < 2; end++)
            springs[node_at(solver, 2 * joint + end)]++;
    }
    springs[solver->member_count] = 0;
    for (uint32_t joint = 0; joint < limit; joint++) {
        if (world_joint(world, joint)->def.type != JOINT_SPRING || !moves_a_member(solver, joint))
            continue;
        tune_spring(solver, add_link(solver, 2 * joint, false), springs[node_at(solver, 2 * joint)],
                    springs[node_at(solver, 2 * joint + 1)]);
    }
    solver->spring_count = solver->link_count;
    for (uint32_t joint = 0; joint < limit; joint++)
        if (!stringer.taken[joint]) string_chain(&stringer, joint);
}

// The warm start repeats the last substep's impulses, so they must be turned with the joint.
void joints_warm(Solver *solver) {
    for (uint32_t i = 0; i < solver->link_count; i++) {
        JointLink *link = &solver->links[i];
        apply(link, link->impulse * link->nx - link->applied.x,
              link->impulse * link->ny - link->applied.y);
    }
}

static inline float parting_speed(const JointLink *link) {
    return (link->a->vx - link->b->vx) * link->nx + (link->a->vy - link->b->vy) * link->ny;
}

static inline float alignment(const JointLink *a, const JointLink *b) {
    return a->nx * b->nx + a->ny * b->ny;
}

// Thomas's algorithm. `change` goes in as the parting that each link lacks, and comes out as the
// impulse that gives it. A slack link is left out.
static void solve_rows(JointLink *first, JointLink *end) {
    for (JointLink *link = first; link < end; link++) {
        link->upper = 0;
        if (link->slack) {
            link->change = 0;
            continue;
        }
        double diagonal = 1 + REGULARITY;
        if (link > first) {
            double lower = -link[-1].share_b * alignment(link, link - 1);
            diagonal -= lower * link[-1].upper;
            link->change -= lower * link[-1].change;
        }
        double inverse = 1 / greater(diagonal, REGULARITY);
        if (link + 1 < end) link->upper = -link[1].share_a * alignment(link, link + 1) * inverse;
        link->change *= inverse;
    }
    for (JointLink *link = end - 1; link > first; link--)
        link[-1].change -= link[-1].upper * link->change;
}

// Applies the changes as far as no rope has to push, and takes those that would as slack. True if
// that was all the way.
static bool apply_changes(JointLink *first, JointLink *end) {
    double share = 1;
    for (const JointLink *link = first; link < end; link++)
        if (link->type == JOINT_ROPE && link->impulse + link->change > 0)
            share = lesser(share, -link->impulse / link->change);
    for (JointLink *link = first; link < end; link++) {
        float impulse = (float)(link->impulse + share * link->change);
        link->slack |=
            link->type == JOINT_ROPE && link->change > 0 && impulse >= 1e-6F * link->impulse;
        set_impulse(link, impulse);
    }
    return share == 1;
}

// If it is not soon clear which ropes are slack, each link is solved by itself.
static void solve_speeds(JointLink *first, JointLink *end) {
    for (JointLink *link = first; link < end; link++)
        link->slack = link->type == JOINT_ROPE && link->impulse == 0 &&
                      link->target >= parting_speed(link) &&
                      link->stretch < -NEARLY_TIGHT * link->length;
    for (int round = 0; round < SLACK_ROUNDS && end > first + 1; round++) {
        for (JointLink *link = first; link < end; link++)
            link->change = link->target - parting_speed(link);
        solve_rows(first, end);
        if (apply_changes(first, end)) return;
    }
    for (JointLink *link = first; link < end; link++)
        set_impulse(link, link->impulse + (link->target - parting_speed(link)));
}

// Errors of length are taken out by moving the bodies. As speed, they would feed a chain's zigzag.
static void restore_lengths(JointLink *first, JointLink *end, float h) {
    for (JointLink *link = first; link < end; link++) {
        float most = link->pull_speed * h;
        link->slack = link->type == JOINT_ROPE && link->stretch <= 0 && link->impulse == 0;
        link->change = maths_clamp(-link->stretch * ROD_RECOVERY, -most, most);
    }
    solve_rows(first, end);
    // Near a singular pose, a small error asks for a great move, which would make a greater one.
    double furthest = 1;
    for (const JointLink *link = first + 1; link < end; link++) {
        Vec2 move = {link->change * link->nx * link->share_a -
                         link[-1].change * link[-1].nx * link[-1].share_b,
                     link->change * link->ny * link->share_a -
                         link[-1].change * link[-1].ny * link[-1].share_b};
        furthest = greater(furthest, vec2_taxicab(move) / (link->pull_speed * h));
    }
    for (JointLink *link = first; link < end; link++) {
        float x = (float)(link->change / furthest) * link->nx,
              y = (float)(link->change / furthest) * link->ny;
        link->motion_a->dx += x * link->share_a;
        link->motion_a->dy += y * link->share_a;
        link->motion_b->dx -= x * link->share_b;
        link->motion_b->dy -= y * link->share_b;
        link->acted |= !link->slack;
    }
}

static JointLink *end_of_chain(const Solver *solver, JointLink *first) {
    JointLink *end = first + 1;
    while (end < solver->links + solver->link_count && end->continues) end++;
    return end;
}

// A rope that is pulling is tight, even if restoring other lengths has just shortened it.
static float allowed_parting(const JointLink *link, float h) {
    return link->type == JOINT_ROPE && link->stretch < 0 && link->impulse == 0 ? -link->stretch / h
                                                                               : 0;
}

static inline float swing_of(const JointLink *link) {
    return (link->a->vy - link->b->vy) * link->nx - (link->a->vx - link->b->vx) * link->ny;
}

// A frame's rods are never quite solved together, and what is left over grows with their load. It
// would slowly drive a wheel round, but for a little friction.
static void brake_swing(JointLink *link) {
    float loss = (float)saturate(swing_of(link), FRAME_FRICTION * fabsf(link->impulse));
    apply(link, loss * link->ny, -loss * link->nx);
}

// Swinging lengthens a joint unless it is also drawn in, and without that a pendulum would run
// down. A substep cannot follow the zigzag of a taut chain, so there the swing is left to lose its
// energy.
static float drawing_in(const JointLink *link, float h) {
    float swing = swing_of(link);
    float turn = swing * h * link->inverse_distance;
    bool taut = fabsf(link->impulse) * h * link->inverse_distance > TAUT || turn * turn > TAUT;
    return taut ? 0 : swing * turn / 2;
}

void joints_push(Solver *solver) {
    if (solver->link_count == 0) return;
    JointLink *chains = solver->links + solver->spring_count,
              *last = solver->links + solver->link_count;
    for (JointLink *link = solver->links; link < chains; link++) {
        float wanted = -link->stiffness * link->stretch - link->damping * parting_speed(link);
        set_impulse(link, link->impulse + (wanted - link->impulse) / (1 + link->damping));
    }
    for (JointLink *link = chains; link < last; link++) {
        if (link->quick) brake_swing(link);
        link->target = allowed_parting(link, solver->h) - drawing_in(link, solver->h);
    }
    for (JointLink *first = chains, *end = NULL; first < last; first = end)
        solve_speeds(first, end = end_of_chain(solver, first));
}

void joints_relax(Solver *solver) {
    if (solver->link_count == 0) return;
    JointLink *chains = solver->links + solver->spring_count,
              *last = solver->links + solver->link_count;
    for (JointLink *first = chains, *end = NULL; first < last; first = end) {
        end = end_of_chain(solver, first);
        for (JointLink *link = first; link < end; link++) aim(link);
        restore_lengths(first, end, solver->h);
    }
    for (JointLink *link = solver->links; link < last; link++) {
        aim(link);
        link->target = allowed_parting(link, solver->h);
    }
    for (JointLink *first = chains, *end = NULL; first < last; first = end)
        solve_speeds(first, end = end_of_chain(solver, first));
}

// A bounce would stretch a quick link for the rest of a step, and so feed it energy.
void joints_finish(Solver *solver) {
    Body *bodies = solver->step->world->bodies;
    for (uint32_t i = 0; i < solver->link_count; i++) {
        const JointLink *link = &solver->links[i];
        link->joint->warm_start =
            fabsf(link->impulse) < PHYSICS_MAX_SPEED ? link->impulse / solver->h : 0;
        size_t nodes[2] = {(size_t)(link->a - solver->nodes), (size_t)(link->b - solver->nodes)};
        for (int end = 0; end < 2; end++)
            if (link->acted && nodes[end] < solver->member_count)
                bodies[solver->members[nodes[end]]].flags |=
                    BODY_DRIVEN | (link->quick ? BODY_JAMMED : 0);
    }
}
