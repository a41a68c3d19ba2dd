// Creates, changes and removes joints, and keeps each body's list of joint edges.
#include "physics/world/rigid.h"
#include "physics/world/workspace.h"

static Joint *live_joint(const World *world, JointId joint) {
    assert(joint_alive(world, joint));
    return world_joint(world, joint.index);
}

static double end_angle(const World *world, const Joint *joint, uint32_t side) {
    BodyId body = joint_end(joint, side)->body;
    return body.generation ? world_detail(world, body.index)->angle : 0;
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
    if (!joint_turns_end(joint, edge_side(edge))) return;
    detail->extra->turning_joints++;
    rigid_update_flags(world, body);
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
    if (!joint_turns_end(joint, side)) return;
    detail->extra->turning_joints--;
    rigid_update_flags(world, body);
}

static void attach(World *world, uint32_t index, const JointDef *def) {
    Joint *joint = world_joint(world, index);
    joint->def = *def;
    world->has_strengths |= isfinite(def->strength);
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (body.generation) link_edge(world, body.index, edge_of(index, side));
    }

    if (def->length < 0)
        joint->def.length =
            vec2_distance(rigid_joint_end(world, joint, 0), rigid_joint_end(world, joint, 1));
}

static void detach(World *world, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (body.generation) unlink_edge(world, body.index, joint, side);
    }
}

JointDef joint_defaults(JointType type) {
    bool is_sprung = joint_holds_a_distance(type) || type == JOINT_WHEEL;
    return (JointDef){
        .type = type,
        .length = joint_holds_a_distance(type) ? -1 : 0,
        .hertz = is_sprung ? 4 : 0,
        .damping = type == JOINT_WHEEL ? 0.7 : 0.3,
        .axis = type == JOINT_WHEEL ? (Vec2){0, 1} : (Vec2){1, 0},
        .motor_most = INFINITY,
        .strength = INFINITY,
    };
}

// A body that a joint turns needs a BodyExtra. One that is made in vain does no harm.
static bool prepare_end(World *world, JointEnd end) {
    return !end.body.generation || !end.anchored || world_make_extra(world, end.body.index);
}

// Notes how the bodies lie now, which is what the joint holds them to.
static void take_frames(const World *world, Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        const JointEnd *end = joint_end(joint, side);
        if (!end->body.generation || !end->anchored) continue;
        Vec2 offset = vec2_sub(end->point, body_position(world, end->body));
        joint->anchors[side] =
            vec2_unrotate(offset, maths_direction(end_angle(world, joint, side)));
    }

    joint->axis = vec2_unrotate(joint->def.axis, maths_direction(end_angle(world, joint, 0)));
    joint->rest_angle = end_angle(world, joint, 1) - end_angle(world, joint, 0);
}

JointId joint_create(World *world, const JointDef *def) {
    assert(joint_holds_a_distance(def->type) || ((def->a.anchored || !def->a.body.generation) &&
                                                 (def->b.anchored || !def->b.body.generation)));
    if (world->joints.count >= PHYSICS_MAX_JOINTS) return (JointId){0};
    if (!prepare_end(world, def->a) || !prepare_end(world, def->b)) return (JointId){0};
    uint32_t index = pool_take(&world->joints, world->heap, sizeof(Joint));
    if (index == NO_INDEX) return (JointId){0};

    Joint *joint = world_joint(world, index);
    joint->slot.serial = ++world->last_serial;
    joint->def = *def;
    take_frames(world, joint);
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
    const Joint *state = live_joint(world, joint);
    JointDef def = state->def;
    def.a.point = rigid_joint_end(world, state, 0);
    def.b.point = rigid_joint_end(world, state, 1);
    if (!joint_holds_a_distance(def.type) && def.a.body.generation)
        def.axis = vec2_rotate(state->axis, world_extra(world, def.a.body.index)->rotation);
    return def;
}

static bool same_drive(const JointDef *a, const JointDef *b) {
    return a->hertz == b->hertz && a->damping == b->damping && a->collide == b->collide &&
           a->has_limits == b->has_limits && a->low == b->low && a->high == b->high &&
           a->has_motor == b->has_motor && a->motor_speed == b->motor_speed &&
           a->motor_most == b->motor_most && a->strength == b->strength;
}

static JointEnd rewritten_end(JointEnd old, JointEnd end) {
    end.anchored = old.anchored && old.body.index == end.body.index &&
                   old.body.generation == end.body.generation;
    return end;
}

void joint_write(World *world, JointId joint, const JointDef *def) {
    const JointDef *old = &live_joint(world, joint)->def;
    JointDef written = *def;
    written.type = old->type;
    written.axis = old->axis;
    if (joint_holds_a_distance(old->type)) {
        written.a = rewritten_end(old->a, def->a);
        written.b = rewritten_end(old->b, def->b);
    } else {
        // A scene that sets a motor on every tick must still let its car fall asleep.
        if (same_drive(old, def)) return;
        written.a = old->a;
        written.b = old->b;
    }

    detach(world, live_joint(world, joint));
    attach(world, joint.index, &written);
    live_joint(world, joint)->written_at = world->steps + 1;
    world->joints_changed = true;
}

JointFrames joint_frames(const World *world, JointId joint) {
    const Joint *state = live_joint(world, joint);
    return (JointFrames){.anchors = {state->anchors[0], state->anchors[1]},
                         .axis = state->axis,
                         .rest_angle = state->rest_angle};
}

bool joint_reattach(World *world, JointId joint, JointEnd a, JointEnd b,
                    const JointFrames *frames) {
    if (!prepare_end(world, a) || !prepare_end(world, b)) return false;
    Joint *state = live_joint(world, joint);
    detach(world, state);

    JointDef def = state->def;
    def.a = a;
    def.b = b;
    if (!a.body.generation) def.axis = frames->axis;
    state->anchors[0] = frames->anchors[0];
    state->anchors[1] = frames->anchors[1];
    state->axis = frames->axis;
    state->rest_angle = frames->rest_angle;
    attach(world, joint.index, &def);
    return true;
}

double joint_angle(const World *world, JointId joint) {
    const Joint *state = live_joint(world, joint);
    return end_angle(world, state, 1) - end_angle(world, state, 0) - state->rest_angle;
}

double joint_travel(const World *world, JointId joint) {
    JointDef def = joint_read(world, joint);
    return vec2_dot(vec2_sub(def.b.point, def.a.point), def.axis);
}

double joint_load(const World *world, JointId joint) {
    return live_joint(world, joint)->load;
}

bool joint_next_broken(World *world, BrokenJoint *broken) {
    Workspace *workspace = workspace_of(world);
    if (workspace->broken_taken == workspace->broken_joints.count) return false;
    *broken = workspace->broken_joints.items[workspace->broken_taken++];
    return true;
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
