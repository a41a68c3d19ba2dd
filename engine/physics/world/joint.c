#include "physics/world/world.h"

static Joint *live_joint(const World *world, JointId joint) {
    assert(joint_alive(world, joint));
    return world_joint(world, joint.index);
}

static BodyId end_body(const Joint *joint, uint32_t end) {
    return end ? joint->def.b.body : joint->def.a.body;
}

static Vec2 end_point(const World *world, JointEnd end) {
    return end.body.generation ? body_position(world, end.body) : end.point;
}

static void attach(World *world, uint32_t index, const JointDef *def) {
    Joint *joint = world_joint(world, index);
    joint->def = *def;
    if (def->length < 0)
        joint->def.length = vec2_distance(end_point(world, def->a), end_point(world, def->b));
    for (uint32_t end = 0; end < 2; end++) {
        BodyId body = end_body(joint, end);
        if (!body.generation) continue;
        uint32_t *first = &world_detail(world, body.index)->first_joint, link = 2 * index + end;
        joint->next[end] = *first;
        joint->previous[end] = NO_INDEX;
        if (*first != NO_INDEX) world_joint(world, *first / 2)->previous[*first % 2] = link;
        *first = link;
        world_wake(world, body.index);
        world_flag_body(world, body.index, BODY_JOINTED | BODY_NEAR);
    }
}

static void detach(World *world, const Joint *joint) {
    for (uint32_t end = 0; end < 2; end++) {
        BodyId body = end_body(joint, end);
        if (!body.generation) continue;
        uint32_t *first = &world_detail(world, body.index)->first_joint;
        uint32_t next = joint->next[end], previous = joint->previous[end];
        if (next != NO_INDEX) world_joint(world, next / 2)->previous[next % 2] = previous;
        if (previous != NO_INDEX)
            world_joint(world, previous / 2)->next[previous % 2] = next;
        else
            *first = next;
        if (*first == NO_INDEX) world->bodies[body.index].flags &= ~(uint32_t)BODY_JOINTED;
        world_wake(world, body.index);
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
    uint32_t link = world_detail(world, body.index)->first_joint;
    return link == NO_INDEX ? (JointId){0} : joint_at_index(world, link / 2);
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
