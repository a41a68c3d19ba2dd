// world.spring, world.rod and world.rope.
#include "sim/api/bindings.h"
#include "sim/bind/bind_vec.h"
#include "sim/bind/check.h"
#include "sim/bodies.h"
#include "sim/parts.h"

#define JOINT_COLOR ((Color){150, 158, 184, 255})
#define AT(member) offsetof(JointObject, def.member)

enum { JOINT_A = PART_FIELD_COUNT, JOINT_B, JOINT_HERTZ, JOINT_DAMPING };

static const Field JOINT_FIELDS[] = {
    PART_FIELDS,
    [JOINT_A] = {"a"},
    [JOINT_B] = {"b"},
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

const ObjectType JOINT_TYPE = {"joint",   sizeof(JointObject), 1,        part_describe,
                               part_hash, JOINT_FIELDS,        part_get, set_field};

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

static int method_remove(lua_State *lua) {
    object_self(lua, &JOINT_TYPE);
    joints_remove(lua, 1);
    return 0;
}

static int make_joint(lua_State *lua, JointType type) {
    game_require_play(lua, "make a joint");
    check_table(lua, 1, "the joint's fields");
    lua_settop(lua, 1);
    JointObject *joint = part_new(lua, &JOINT_TYPE, JOINT_COLOR);
    joint->def = joint_defaults(type);
    object_assign_all(lua, 2, 1);
    if (!check_option(lua, 1, "a") || !check_option(lua, 1, "b"))
        script_raise(lua, "a joint needs both ends, as in { a = ball, b = vec(0, 0) }");
    lua_settop(lua, 2);

    World *world = world_of(lua);
    if (joint_count(world) >= PHYSICS_MAX_JOINTS)
        script_stop(lua, "a world is limited to %d joints", PHYSICS_MAX_JOINTS);
    joint->id = joint_create(world, &joint->def);
    if (!joint->id.generation) script_stop_for_memory(lua);
    joint->def = joint_read(world, joint->id);
    part_enter(lua, 2, SLOT_JOINTS, joint->id.index, joint_serial(world, joint->id));
    return 1;
}

static int world_spring(lua_State *lua) {
    return make_joint(lua, JOINT_SPRING);
}
static int world_rod(lua_State *lua) {
    return make_joint(lua, JOINT_ROD);
}
static int world_rope(lua_State *lua) {
    return make_joint(lua, JOINT_ROPE);
}

void bind_joint(lua_State *lua) {
    static const luaL_Reg METHODS[] = {{"remove", method_remove}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"spring", world_spring}, {"rod", world_rod}, {"rope", world_rope}, {0}};
    object_register(lua, &JOINT_TYPE, NULL, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
