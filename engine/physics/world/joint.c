// Creates, changes and removes joints, and keeps each body's list of joint edges.
#include "physics/world/world.h"

static Joint *live_joint(const World *world, JointId joint) {
    assert(joint_alive(world, joint));
    return world_joint(world, joint.index);
}

static Vec2 end_point(const World *world, JointEnd end) {
    return end.body.generation ? body_position(world, end.body) : end.point;
}

static void link_edge(World *world, uint32_t body, uint32_t edge) {
    Joint *joint = world_joint(world, edge_joint(edge));
    BodyDetail *detail = world_detail(world, body);
    uint32_t next = detail->first_joint;

    joint->next[edge_side(edge)] = next;
    joint->previous[edge_side(edge)] = NO_INDEX;
    if (next != NO_INDEX) world_joint(world, edge_joint(next))->previous[edge_side(next)] = edge;
    detail->first_joint = edge;

    world_wake(world, body);
    world_flag_body(world, body, BODY_JOINTED | BODY_NEAR);
}

static void unlink_edge(World *world, uint32_t body, const Joint *joint, uint32_t side) {
    BodyDetail *detail = world_detail(world, body);
    uint32_t next = joint->next[side];
    uint32_t previous = joint->previous[side];

    if (next != NO_INDEX)
        world_joint(world, edge_joint(next))->previous[edge_side(next)] = previous;
    if (previous != NO_INDEX)
        world_joint(world, edge_joint(previous))->next[edge_side(previous)] = next;
    else
        detail->first_joint = next;

    if (detail->first_joint == NO_INDEX) world->bodies[body].flags &= ~(uint32_t)BODY_JOINTED;
    world_wake(world, body);
}

static void attach(World *world, uint32_t index, const JointDef *def) {
    Joint *joint = world_joint(world, index);
    joint->def = *def;
    if (def->length < 0)
        joint->def.length = vec2_distance(end_point(world, def->a), end_point(world, def->b));

    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (body.generation) link_edge(world, body.index, edge_of(index, side));
    }
}

static void detach(World *world, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (body.generation) unlink_edge(world, body.index, joint, side);
    }
}

JointDef joint_defaults(JointType type) {
    return (JointDef){.type = type, .length = -1, .hertz = 4, .damping = 0.3};
}

JointId joint_create(World *world, const JointDef *def) {
    if (world->joints.count >= PHYSICS_MAX_JOINTS) return (JointId){0};
    uint32_t index = pool_take(&world->joints, world->heap, sizeof(Joint));
    if (index == NO_INDEX) return (JointId){0};

    Joint *joint = world_joint(world, index);
    joint->slot.serial = ++world->last_serial;
    attach(world, index, def);
    return (JointId){index, joint->slot.generation};
}

void joint_remove(World *world, JointId joint) {
    if (!joint_alive(world, joint)) return;
    detach(world, world_joint(world, joint.index));
    pool_release(&world->joints, joint.index, sizeof(Joint));
}

bool joint_alive(const World *world, JointId joint) {
    return joint.generation && joint_at_index(world, joint.index).generation == joint.generation;
}

uint64_t joint_serial(const World *world, JointId joint) {
    return live_joint(world, joint)->slot.serial;
}

JointDef joint_read(const World *world, JointId joint) {
    JointDef def = live_joint(world, joint)->def;
    def.a.point = end_point(world, def.a);
    def.b.point = end_point(world, def.b);
    return def;
}

void joint_write(World *world, JointId joint, const JointDef *def) {
    detach(world, live_joint(world, joint));
    attach(world, joint.index, def);
}

JointId joint_of_body(const World *world, BodyId body) {
    uint32_t edge = world_detail(world, body.index)->first_joint;
    return edge == NO_INDEX ? (JointId){0} : joint_at_index(world, edge_joint(edge));
}

uint32_t joint_count(const World *world) {
    return world->joints.count;
}

uint32_t joint_index_limit(const World *world) {
    return world->joints.limit;
}

JointId joint_at_index(const World *world, uint32_t index) {
    uint32_t generation = pool_generation(&world->joints, index, sizeof(Joint));
    return (JointId){generation ? index : 0, generation};
}
