// Finds how the bodies that are joined to an impact answer a unit of impulse, and scales that.
#include "physics/sweep/linked_bounce.h"

#include "physics/sweep/band.h"
#include "physics/truss/truss.h"
#include "physics/world/rigid.h"

// The joints count once they take this share of the two bodies' mobility, at which a free elastic
// bounce would lose 1% of its speed to them. A bounce that loses speed anyway is allowed more, by
// the second share of what it loses.
#define LEAST_EFFECT 0.005
#define LOSSY_EFFECT 0.15
// With less than this share of their mobility, the bodies are as good as locked.
#define LEAST_MOBILITY 0.0025
// A rope within this share of its length is tight.
#define TIGHT 0.001
// The truss is solved for a speed of 1 and a time of 1, with bars so long that they do not turn,
// and this stiff for each unit of its whole mass.
#define BAR_LENGTH 1e6
#define STIFFNESS 1e5
// Tension gives a body a stiffness k, and it is held as if it were heavier by this many times k
// dt^2.
#define HOLD 100.0
#define MOST_HOLD 0.999999

enum { MOST_BODIES = 64, MOST_JOINTS = 256, ITERATIONS = 8, GROUND = MOST_BODIES };

typedef struct Link {
    GraphEdge ends;
    bool is_rope;
    Vec2 normal;    // towards `a`
    double parting; // its speed before the bounce
} Link;

// The bodies and the tight joints that an impact reaches.
typedef struct Reach {
    const Sweeper *sweeper;
    double time;
    uint32_t bodies[MOST_BODIES];
    Link links[MOST_JOINTS];
    uint32_t body_count, link_count;
    uint32_t edges_seen;
    bool is_too_large;
} Reach;

static bool can_move(const World *world, uint32_t collider) {
    return !collider_is_wall(collider) && !(world->bodies[collider].flags & BODY_FIXED);
}

// Adds the body if it is new.
static uint32_t node_of(Reach *reach, uint32_t collider) {
    if (!can_move(reach->sweeper->world, collider)) return GROUND;
    for (uint32_t node = 0; node < reach->body_count; node++)
        if (reach->bodies[node] == collider) return node;

    uint32_t flags = reach->sweeper->world->bodies[collider].flags;
    if (reach->body_count == MOST_BODIES || (flags & (BODY_HALTED | BODY_ASLEEP))) {
        reach->is_too_large = true;
        return GROUND;
    }
    reach->bodies[reach->body_count] = collider;
    return reach->body_count++;
}

// Where a joint's end is at the impact, with the velocity that it will keep.
static Path end_path(const Reach *reach, const Joint *joint, uint32_t side) {
    const JointEnd *end = joint_end(joint, side);
    if (!end->body.generation) return (Path){.position = end->point};

    Path path = step_path(reach->sweeper->step, end->body.index);
    path = path_after(&path, reach->time);
    path.velocity = vec2_sub(path.velocity, sweeper_track(reach->sweeper, end->body.index)->drift);
    return path;
}

// Adds the joint at an edge of a node's body, if it is tight and has not been met from its far end.
static void follow_edge(Reach *reach, uint32_t node, uint32_t edge) {
    const Joint *joint = world_joint(reach->sweeper->world, edge_joint(edge));
    bool is_rope = joint->def.type == JOINT_ROPE;
    if (!is_rope && joint->def.type != JOINT_ROD) return;
    if (!rigid_joins_centers(reach->sweeper->world, joint)) return;

    Path near = end_path(reach, joint, edge_side(edge));
    Path far = end_path(reach, joint, !edge_side(edge));
    Vec2 offset = vec2_sub(near.position, far.position);
    double distance = vec2_length(offset);
    if (distance < 1e-9 || (is_rope && distance < (1 - TIGHT) * joint->def.length)) return;

    BodyId other = joint_end(joint, !edge_side(edge))->body;
    uint32_t far_node = other.generation ? node_of(reach, other.index) : GROUND;
    if (far_node < node) return;
    reach->is_too_large |= reach->link_count == MOST_JOINTS;
    if (reach->is_too_large) return;

    Vec2 normal = vec2_scale(offset, 1 / distance);
    reach->links[reach->link_count++] = (Link){
        .ends = {node, far_node},
        .is_rope = is_rope,
        .normal = normal,
        .parting = vec2_dot(vec2_sub(near.velocity, far.velocity), normal),
    };
}

static void follow_joints(Reach *reach) {
    const World *world = reach->sweeper->world;
    for (uint32_t node = 0; node < reach->body_count && !reach->is_too_large; node++) {
        uint32_t edge = world_detail(world, reach->bodies[node])->first_joint;
        for (; edge != NO_INDEX && !reach->is_too_large; edge = world_next_edge(world, edge)) {
            follow_edge(reach, node, edge);
            reach->is_too_large |= ++reach->edges_seen > 2 * MOST_JOINTS;
        }
    }
}

static uint32_t truss_node(const Reach *reach, uint32_t node) {
    return node == GROUND ? reach->body_count : node;
}

static Truss make_truss(const Reach *reach, Scratch *scratch) {
    Truss truss = truss_make(scratch, reach->body_count, reach->link_count, 1);
    double total = 0;
    for (uint32_t node = 0; node < reach->body_count; node++)
        total += truss.masses[node] =
            world_detail(reach->sweeper->world, reach->bodies[node])->mass;

    for (uint32_t i = 0; i < reach->link_count; i++) {
        const Link *link = &reach->links[i];
        Vec2 offset = vec2_scale(link->normal, BAR_LENGTH);
        truss.ends[i] = (GraphEdge){link->ends.a, truss_node(reach, link->ends.b)};
        truss.bars[i] = (Bar){
            .type = link->is_rope ? BAR_ROPE : BAR_ROD,
            .offset = offset,
            .length = vec2_length(offset),
            .size = 1,
        };
    }
    truss_set_stiffness(&truss, STIFFNESS * total);
    cholesky_analyse(&truss.matrix, scratch, truss.node_count, truss.ends, truss.bar_count,
                     SIZE_MAX);
    return truss;
}

// Pushes the nodes `a` and `b` apart with the impulse that would part them at a speed of 1 if they
// were free, and returns that impulse.
static double push_apart(Truss *truss, uint32_t a, uint32_t b, Vec2 normal) {
    double inverse_a = a < truss->node_count ? 1 / truss->masses[a] : 0;
    double inverse_b = b < truss->node_count ? 1 / truss->masses[b] : 0;
    double impulse = 1 / (inverse_a + inverse_b);
    if (inverse_a > 0) truss->free[a] = vec2_scale(normal, impulse * inverse_a);
    if (inverse_b > 0) truss->free[b] = vec2_scale(normal, -impulse * inverse_b);
    return impulse;
}

// The speed of approach, less the part that only stretches joints, which the solver will remove.
static double true_approach(const Reach *reach, const Truss *truss, const Impact *impact,
                            double impulse) {
    double approach = -vec2_dot(impact->velocity, impact->normal);
    for (uint32_t i = 0; i < reach->link_count; i++)
        approach += truss->bars[i].tension / impulse * reach->links[i].parting;
    return approach;
}

// Judged by a body's newest joint.
static bool is_in_linkage(const World *world, uint32_t collider) {
    if (!can_move(world, collider)) return false;
    uint32_t edge = world_detail(world, collider)->first_joint;
    return edge != NO_INDEX && world_joint(world, edge_joint(edge))->needs_linkage;
}

bool linked_bounce_work_out(Sweeper *sweeper, const Impact *impact, LinkedBounce *bounce) {
    // A band could not change the bodies of another.
    if (sweeper_is_band(sweeper) || sweeper_is_over_budget(sweeper)) return false;

    const World *world = sweeper->world;
    bool is_strict = is_in_linkage(world, impact->a) || is_in_linkage(world, impact->b);
    if (impact->bounce == 0 && !is_strict) return false;
    double loss = is_strict ? 0 : positive_part(1 - impact->bounce);
    double most_mobility = 1 - LEAST_EFFECT - LOSSY_EFFECT * loss;

    Reach reach = {.sweeper = sweeper, .time = impact->time};
    uint32_t a = node_of(&reach, impact->a);
    uint32_t b = node_of(&reach, impact->b);
    follow_joints(&reach);
    sweeper->finder.work += (uint64_t)WORK_OF_A_PAIR * reach.edges_seen;
    if (reach.is_too_large || reach.link_count == 0) return false;

    Scratch *scratch = sweeper->queue.scratch;
    SCRATCH_RESERVE(scratch, sweeper->kicks, MOST_BODIES);
    size_t mark = scratch->used;
    Truss truss = make_truss(&reach, scratch);
    a = truss_node(&reach, a);
    b = truss_node(&reach, b);
    double impulse = push_apart(&truss, a, b, impact->normal);
    bool is_solved = truss_solve(&truss, ITERATIONS);

    const Vec2 *answers = truss.velocities;
    double mobility = vec2_dot(vec2_sub(answers[a], answers[b]), impact->normal);
    double approach = true_approach(&reach, &truss, impact, impulse);
    bool counts =
        is_solved && mobility < most_mobility && mobility > LEAST_MOBILITY && approach > 0;
    if (counts) {
        double scale = (1 + impact->bounce) * approach / mobility;
        *bounce = (LinkedBounce){
            .impulse = impulse * scale,
            .kick_a = vec2_scale(answers[a], scale),
            .kick_b = vec2_scale(answers[b], scale),
        };
        for (uint32_t node = 0; node < reach.body_count; node++) {
            if (node == a || node == b) continue;
            sweeper->kicks.items[sweeper->kicks.count++] =
                (Kick){.index = reach.bodies[node], .velocity = vec2_scale(answers[node], scale)};
        }
    }

    scratch_rewind(scratch, mark);
    return counts;
}

double linkage_hold(const Sweeper *sweeper, uint32_t index) {
    const World *world = sweeper->world;
    const BodyDetail *detail = world_detail(world, index);
    double stiffness = 0;
    uint32_t edge = detail->first_joint;
    for (int tried = 0; edge != NO_INDEX && tried < JOINTS_TRIED; tried++) {
        const Joint *joint = world_joint(world, edge_joint(edge));
        double length = greater(joint->def.length, world->bodies[index].radius);
        if (joint->needs_linkage) stiffness += joint->load / length;
        edge = world_next_edge(world, edge);
    }

    double added_mass = HOLD * stiffness * sweeper->step->dt * sweeper->step->dt;
    return lesser(added_mass / (added_mass + detail->mass), MOST_HOLD);
}
