#include "sim/entities/joints.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"

#define AT(member) offsetof(JointObject, def.member)

enum { JOINT_A = PART_FIELD_COUNT, JOINT_B, JOINT_HERTZ, JOINT_DAMPING };

// 1.0 could not have made a joint on a body that it could not have made.
static int api_of_end(lua_State *lua, int value) {
    const BodyObject *body = object_test(lua, value, &BODY_TYPE);
    return body ? body->own_api : 1;
}

static const Field JOINT_FIELDS[] = {
    PART_FIELDS,
    [JOINT_A] = {"a", .api_of_value = api_of_end},
    [JOINT_B] = {"b", .api_of_value = api_of_end},
    [JOINT_HERTZ] = {"hertz", FIELD_NUMBER, AT(hertz), 0, PHYSICS_MAX_NUMBER},
    [JOINT_DAMPING] = {"damping", FIELD_NUMBER, AT(damping), 0, PHYSICS_MAX_NUMBER},
    {"length", FIELD_NUMBER, AT(length), 0, PHYSICS_MAX_NUMBER},
    {"collide", FIELD_BOOLEAN, AT(collide)},
    {0},
};

static JointEnd check_end(lua_State *lua, int value, const char *name, JointEnd opposite) {
    const BodyObject *body = object_test(lua, value, &BODY_TYPE);
    if (!body && !object_test(lua, value, &VEC_TYPE))
        check_fail_value(lua, value, name, "a body or a vec");
    if (!body) return (JointEnd){.point = vec_check(lua, value, name)};

    if (!body_is_alive(body)) script_raise(lua, "%s is a body that has been removed", name);
    if (body->id.index == opposite.body.index && body->id.generation == opposite.body.generation)
        script_raise(lua, "a and b are the same body");
    return (JointEnd){.body = body->id};
}

static void set_field(lua_State *lua, int index, int field, int value) {
    JointObject *joint = lua_touserdata(lua, index);
    if ((field == JOINT_HERTZ || field == JOINT_DAMPING) && joint->def.type != JOINT_SPRING)
        script_raise(lua, "only a spring has %s", JOINT_FIELDS[field].name);

    if (field == JOINT_A) joint->def.a = check_end(lua, value, "a", joint->def.b);
    if (field == JOINT_B) joint->def.b = check_end(lua, value, "b", joint->def.a);
    part_set(lua, index, field, value);
    if (joint->part.alive && field >= PART_FIELD_COUNT)
        joint_write(world_of(lua), joint->id, &joint->def);
}

const ObjectType JOINT_TYPE = {
    .name = "joint",
    .size = sizeof(JointObject),
    .user_values = 1,
    .describe = part_describe,
    .hash = part_hash,
    .fields = JOINT_FIELDS,
    .get = part_get,
    .set = set_field,
    .push_all = entity_push_all,
    .own_api = offsetof(Part, own_api),
};

void joints_remove(lua_State *lua, int index) {
    const JointObject *joint = lua_touserdata(lua, index);
    if (!joint->part.alive) return;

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
