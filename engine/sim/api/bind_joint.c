// world.spring, rod, rope, hinge, slider, wheel and weld.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/entities/joints.h"
#include "sim/entities/made.h"
#include "sim/entities/parts.h"
#include "sim/game/run.h"

#define JOINT_COLOR ((Color){150, 158, 184, 255})

static int method_remove(lua_State *lua) {
    const Part *joint = object_self(lua, &JOINT_TYPE);
    if (!made_hides(game_of(lua), joint->serial)) joints_remove(lua, 1);
    return 0;
}

// `since` is the API level that added this type of joint, or 0. A joint has at least that level,
// whatever the scene's.
static int make_joint(lua_State *lua, JointType type, int since) {
    enum { FIELDS = 1, JOINT };
    game_require_play(lua, "make a joint");
    check_table(lua, FIELDS, "the joint's fields");
    if (!check_option(lua, FIELDS, "a") || !check_option(lua, FIELDS, "b"))
        script_raise(lua, "a joint needs both ends, as in { a = ball, b = vec(0, 0) }");
    lua_settop(lua, FIELDS);

    JointObject *joint = part_new(lua, &JOINT_TYPE, JOINT_COLOR);
    joint->def = joint_defaults(type);
    entity_raise_api(lua, JOINT, since);
    entity_assign_all(lua, JOINT, FIELDS);
    joints_add(lua, JOINT);
    lua_settop(lua, JOINT);
    return 1;
}

static int world_spring(lua_State *lua) {
    return make_joint(lua, JOINT_SPRING, 0);
}

static int world_rod(lua_State *lua) {
    return make_joint(lua, JOINT_ROD, 0);
}

static int world_rope(lua_State *lua) {
    return make_joint(lua, JOINT_ROPE, 0);
}

static int world_hinge(lua_State *lua) {
    return make_joint(lua, JOINT_HINGE, 2);
}

static int world_slider(lua_State *lua) {
    return make_joint(lua, JOINT_SLIDER, 2);
}

static int world_wheel(lua_State *lua) {
    return make_joint(lua, JOINT_WHEEL, 2);
}

static int world_weld(lua_State *lua) {
    return make_joint(lua, JOINT_WELD, 2);
}

static int world_joints(lua_State *lua) {
    part_push_list(lua, SLOT_JOINTS);
    return 1;
}

void bind_joint(lua_State *lua) {
    static const Method METHODS[] = {{"remove", method_remove}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"spring", world_spring}, {"rod", world_rod},       {"rope", world_rope},
        {"hinge", world_hinge},   {"slider", world_slider}, {"wheel", world_wheel},
        {"weld", world_weld},     {"joints", world_joints}, {0},
    };
    entity_register(lua, &JOINT_TYPE, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
