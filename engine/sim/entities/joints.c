#include "sim/entities/joints.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/entities/bodies.h"

const char *joints_type_name(JointType type) {
    static const char *const NAMES[] = {
        [JOINT_SPRING] = "spring", [JOINT_ROD] = "rod",       [JOINT_ROPE] = "rope",
        [JOINT_HINGE] = "hinge",   [JOINT_SLIDER] = "slider", [JOINT_WHEEL] = "wheel",
        [JOINT_WELD] = "weld",
    };
    return NAMES[type];
}

// Puts both ends at one point: `at` if it was given, else the end that is a vec, else b's position.
static void pin_ends(lua_State *lua, JointDef *def) {
    bool a_is_body = def->a.body.generation;
    bool b_is_body = def->b.body.generation;
    if (!a_is_body && !b_is_body)
        script_raise(lua, "a and b are both the world; a %s needs a body at one end or both",
                     joints_type_name(def->type));

    Vec2 at = a_is_body ? def->b.point : def->a.point;
    if (a_is_body && b_is_body && !def->b.anchored) at = body_position(world_of(lua), def->b.body);
    def->a = (JointEnd){.body = def->a.body, .point = at, .anchored = a_is_body};
    def->b = (JointEnd){.body = def->b.body, .point = at, .anchored = b_is_body};
}

static Vec2 rotation_of(const World *world, BodyId body) {
    return maths_direction(body_number(world, body, BODY_ANGLE));
}

static Vec2 anchor_of(const World *world, JointEnd end) {
    if (!end.anchored) return (Vec2){0, 0};
    Vec2 offset = vec2_sub(end.point, body_position(world, end.body));
    return vec2_unrotate(offset, rotation_of(world, end.body));
}

static void follow_anchor(const World *world, JointEnd *end, Vec2 anchor) {
    if (!end->body.generation) return;
    Vec2 offset = end->anchored ? vec2_rotate(anchor, rotation_of(world, end->body)) : (Vec2){0, 0};
    end->point = vec2_add(body_position(world, end->body), offset);
}

void joints_add(lua_State *lua, int index) {
    World *world = world_of(lua);
    JointObject *joint = lua_touserdata(lua, index);
    if (!joint_holds_a_distance(joint->def.type)) pin_ends(lua, &joint->def);
    if (joint_count(world) >= PHYSICS_MAX_JOINTS)
        script_stop(lua, "a world is limited to %d joints", PHYSICS_MAX_JOINTS);

    joint->id = joint_create(world, &joint->def);
    if (!joint->id.generation) script_stop_for_memory(lua);

    // The physics has filled in what was left to it, such as the length.
    joint->def = joint_read(world, joint->id);
    joint->anchors[0] = anchor_of(world, joint->def.a);
    joint->anchors[1] = anchor_of(world, joint->def.b);
    part_enter(lua, index, SLOT_JOINTS, joint->id.index, joint_serial(world, joint->id));
}

void joints_remove(lua_State *lua, int index) {
    JointObject *joint = lua_touserdata(lua, index);
    if (!joint->part.alive) return;

    joint->def = joint_read(world_of(lua), joint->id);
    part_leave(lua, index, SLOT_JOINTS, joint->id.index);
    joint_remove(world_of(lua), joint->id);
}

void joints_remove_of_body(lua_State *lua, BodyId body) {
    World *world = world_of(lua);
    for (JointId id = joint_of_body(world, body); id.generation; id = joint_of_body(world, body)) {
        slot_get_at(lua, SLOT_JOINTS, id.index);
        joints_remove(lua, -1);
        lua_pop(lua, 1);
    }
}

// Pushes the object of a joint that has broken, with its ends where they parted.
static void push_broken(lua_State *lua, BrokenJoint broken) {
    slot_get_at(lua, SLOT_JOINTS, broken.id.index);
    JointObject *joint = lua_touserdata(lua, -1);
    joint->breaking_load = broken.load;
    follow_anchor(world_of(lua), &joint->def.a, joint->anchors[0]);
    follow_anchor(world_of(lua), &joint->def.b, joint->anchors[1]);
    part_leave(lua, -1, SLOT_JOINTS, broken.id.index);
}

void joints_deliver_breaks(lua_State *lua) {
    BrokenJoint next;
    if (!joint_next_broken(world_of(lua), &next)) return;

    // All leave before any callback runs, since a joint that it makes may take one's index.
    lua_newtable(lua);
    int broken = lua_gettop(lua);
    do {
        push_broken(lua, next);
        table_append(lua, broken);
    } while (joint_next_broken(world_of(lua), &next));

    for (lua_Integer i = 1; lua_rawgeti(lua, broken, i) != LUA_TNIL; i++) {
        if (entity_get_own(lua, -1, "broke") == LUA_TFUNCTION) {
            lua_pushvalue(lua, -2);
            lua_call(lua, 1, 0);
        }
        lua_settop(lua, broken);
    }
    lua_settop(lua, broken - 1);
}
