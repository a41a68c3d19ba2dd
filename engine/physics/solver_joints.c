// Springs, rods and ropes. Their directions are found again at every substep.
#include "physics/solver.h"

// The share of a rod's error that a substep removes, and its Softness.leak.
#define ROD_RECOVERY 0.15F
#define ROD_LEAK 0.004F
// A rod or a rope regains its length at no more than this many lengths, or radii, a second.
#define ROD_PULL_RATE 60

struct JointLink {
    Joint *joint;
    JointType type;
    Node *a, *b;
    float share_a, share_b;
    Vec2 offset; // of `a` from `b`, at the start of the step
    double length;
    float nx, ny, stretch, inverse_distance;
    float stiffness, damping; // a spring's impulse for each unit of stretch, and of speed
    float pull_speed;
    float impulse; // outwards
    Applied applied;
    bool acted;
};

static void aim(JointLink *link) {
    Vec2 motion = {link->a->dx - link->b->dx, link->a->dy - link->b->dy};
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

static void add_velocity(JointLink *link, float x, float y) {
    link->a->vx += x * link->share_a;
    link->a->vy += y * link->share_a;
    link->b->vx -= x * link->share_b;
    link->b->vy -= y * link->share_b;
    link->applied.x += x;
    link->applied.y += y;
}

static void set_impulse(JointLink *link, float impulse) {
    if (link->type == JOINT_ROPE && impulse > 0) impulse = 0;
    add_velocity(link, (impulse - link->impulse) * link->nx, (impulse - link->impulse) * link->ny);
    link->impulse = impulse;
    link->acted |= impulse != 0;
}

static bool is_member(const Solver *solver, JointEnd end) {
    return end.body.generation && solver->node_of[end.body.index] < solver->member_count;
}

typedef struct End {
    Node *node;
    Vec2 position;
    double inverse_mass, radius;
    uint32_t springs; // that share the node
} End;

static End end_of(Solver *solver, JointEnd end, const uint32_t *springs) {
    const World *world = solver->step->world;
    const Body *body = end.body.generation ? world_body(world, end.body) : &(Body){end.point};
    if (!is_member(solver, end))
        return (End){&solver->nodes[solver_fixed_node(solver, body->velocity, 0)], body->position};
    uint32_t node = solver->node_of[end.body.index];
    return (End){&solver->nodes[node], body->position, step_inverse_mass(world, end.body.index),
                 body->radius, springs[node]};
}

// An explicit spring keeps its energy, but blows up if it is too stiff for the substep, so a stiff
// one is made implicit by degrees.
static void tune_spring(JointLink *link, double h, double springs) {
    double angle = lesser(MATHS_TAU * link->joint->def.hertz * h, 1e3);
    double implicitness = maths_clamp(angle * angle * springs - 0.5, 0, 1);
    link->stiffness = (float)(angle * angle / h);
    link->damping = (float)(angle * angle * implicitness + 2 * link->joint->def.damping * angle);
}

static void link_joint(Solver *solver, Joint *joint, const uint32_t *springs) {
    End a = end_of(solver, joint->def.a, springs), b = end_of(solver, joint->def.b, springs);
    double mass = 1 / (a.inverse_mass + b.inverse_mass), length = joint->def.length;
    JointLink *link = &solver->links[solver->link_count++];
    *link = (JointLink){joint,
                        joint->def.type,
                        a.node,
                        b.node,
                        (float)(a.inverse_mass * mass),
                        (float)(b.inverse_mass * mass),
                        vec2_sub(a.position, b.position),
                        length,
                        .ny = 1,
                        .pull_speed = (float)(ROD_PULL_RATE * (length + a.radius + b.radius))};
    if (link->type == JOINT_SPRING) tune_spring(link, solver->h, greater(a.springs, b.springs));
    aim(link);
    set_impulse(link, joint->load * solver->h);
}

void joints_prepare(Solver *solver) {
    const World *world = solver->step->world;
    if (world->joints.count == 0) return;
    solver->links = SCRATCH_ARRAY(solver->step->scratch, JointLink, world->joints.count);
    uint32_t *springs = SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->member_count);
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        if (!slot_in_use(&joint->slot) || joint->def.type != JOINT_SPRING) continue;
        if (is_member(solver, joint->def.a)) springs[solver->node_of[joint->def.a.body.index]]++;
        if (is_member(solver, joint->def.b)) springs[solver->node_of[joint->def.b.body.index]]++;
    }
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        Joint *joint = world_joint(world, index);
        if (slot_in_use(&joint->slot) &&
            (is_member(solver, joint->def.a) || is_member(solver, joint->def.b)))
            link_joint(solver, joint, springs);
    }
}

// The warm start repeats the last substep's impulses, so they must be turned with the joint.
void joints_warm(Solver *solver) {
    for (uint32_t i = 0; i < solver->link_count; i++) {
        JointLink *link = &solver->links[i];
        add_velocity(link, link->impulse * link->nx - link->applied.x,
                     link->impulse * link->ny - link->applied.y);
    }
}

static float parting_speed(const JointLink *link) {
    return (link->a->vx - link->b->vx) * link->nx + (link->a->vy - link->b->vy) * link->ny;
}

static void push_rod(JointLink *link, float h) {
    // Swinging lengthens it by this much a second, unless it is also drawn in.
    float swing = (link->a->vy - link->b->vy) * link->nx - (link->a->vx - link->b->vx) * link->ny;
    float curve = (float)lesser(swing * swing * h * link->inverse_distance, fabsf(swing)) / 2;
    float target = -link->stretch / h, scale = 1;
    if (link->type == JOINT_ROD || link->stretch > 0) {
        target = (float)maths_clamp(target * ROD_RECOVERY - link->impulse * ROD_LEAK,
                                    -link->pull_speed, link->pull_speed);
        scale = 1 / (1 + ROD_LEAK);
        link->acted = true;
    }
    set_impulse(link, link->impulse + scale * (target - curve - parting_speed(link)));
}

void joints_push(Solver *solver) {
    for (uint32_t i = 0; i < solver->link_count; i++) {
        JointLink *link = &solver->links[i];
        if (link->type != JOINT_SPRING) {
            push_rod(link, solver->h);
            continue;
        }
        float wanted = -link->stiffness * link->stretch - link->damping * parting_speed(link);
        set_impulse(link, link->impulse + (wanted - link->impulse) / (1 + link->damping));
    }
}

// Backwards, so that a pull travels both ways along a chain in each substep.
void joints_relax(Solver *solver) {
    for (uint32_t i = solver->link_count; i-- > 0;) {
        JointLink *link = &solver->links[i];
        aim(link);
        if (link->type == JOINT_SPRING) continue;
        float slack = link->type == JOINT_ROPE && link->stretch < 0 ? -link->stretch : 0;
        set_impulse(link, link->impulse + (slack / solver->h - parting_speed(link)));
    }
}

void joints_finish(Solver *solver) {
    Body *bodies = solver->step->world->bodies;
    for (uint32_t i = 0; i < solver->link_count; i++) {
        const JointLink *link = &solver->links[i];
        Joint *joint = link->joint;
        joint->load = fabsf(link->impulse) < PHYSICS_MAX_SPEED ? link->impulse / solver->h : 0;
        if (!link->acted) continue;
        if (is_member(solver, joint->def.a)) bodies[joint->def.a.body.index].flags |= BODY_DRIVEN;
        if (is_member(solver, joint->def.b)) bodies[joint->def.b.body.index].flags |= BODY_DRIVEN;
    }
}
