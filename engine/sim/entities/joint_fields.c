// A joint's engine fields. One that its type has no use for reads as nil, and refuses a value.
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/joints.h"
#include "sim/entities/walls.h"

#define AT(member) offsetof(JointObject, def.member)

// The order in which they are assigned to a new joint.
typedef enum JointField {
    JOINT_A = PART_FIELD_COUNT,
    JOINT_B,
    JOINT_HERTZ,
    JOINT_DAMPING,
    JOINT_LENGTH,
    JOINT_COLLIDE,
    JOINT_AT, // these four are fixed once it is made
    JOINT_AT_A,
    JOINT_AT_B,
    JOINT_AXIS,
    JOINT_LIMITS,
    JOINT_MOTOR,
    JOINT_TORQUE,
    JOINT_FORCE,
    JOINT_STRENGTH,
    JOINT_BROKE,
    JOINT_ANGLE,
    JOINT_TRAVEL,
    JOINT_LOAD,
    JOINT_FIELD_COUNT,
} JointField;

// 1.0 could not have made a joint on a body that it could not have made.
static int api_of_end(lua_State *lua, int value) {
    const BodyObject *body = object_test(lua, value, &BODY_TYPE);
    return body ? body->own_api : 1;
}

static const Field JOINT_FIELDS[JOINT_FIELD_COUNT + 1] = {
    PART_FIELDS,
    [JOINT_A] = {"a", .api_of_value = api_of_end},
    [JOINT_B] = {"b", .api_of_value = api_of_end},
    [JOINT_HERTZ] = {"hertz", FIELD_NUMBER, AT(hertz), 0, PHYSICS_MAX_NUMBER},
    [JOINT_DAMPING] = {"damping", FIELD_NUMBER, AT(damping), 0, PHYSICS_MAX_NUMBER},
    [JOINT_LENGTH] = {"length", FIELD_NUMBER, AT(length), 0, PHYSICS_MAX_NUMBER},
    [JOINT_COLLIDE] = {"collide", FIELD_BOOLEAN, AT(collide)},
    [JOINT_AT] = {"at", .since = 2},
    [JOINT_AT_A] = {"at_a", .since = 2},
    [JOINT_AT_B] = {"at_b", .since = 2},
    [JOINT_AXIS] = {"axis", .since = 2},
    [JOINT_LIMITS] = {"limits", .since = 2},
    [JOINT_MOTOR] = {"motor", .since = 2},
    [JOINT_TORQUE] = {"torque", FIELD_NUMBER, AT(motor_most), 0, INFINITY, .since = 2},
    [JOINT_FORCE] = {"force", FIELD_NUMBER, AT(motor_most), 0, INFINITY, .since = 2},
    [JOINT_STRENGTH] = {"strength", FIELD_NUMBER, AT(strength), 0, INFINITY, .since = 2},
    [JOINT_BROKE] = {"broke", .since = 2},
    [JOINT_ANGLE] = {"angle", .read_only = true, .since = 2},
    [JOINT_TRAVEL] = {"travel", .read_only = true, .since = 2},
    [JOINT_LOAD] = {"load", .read_only = true, .since = 2},
};

// Sets of joint types.
enum {
    SPRINGS = 1 << JOINT_SPRING,
    HINGES = 1 << JOINT_HINGE,
    SLIDERS = 1 << JOINT_SLIDER,
    WHEELS = 1 << JOINT_WHEEL,
    DISTANCES = SPRINGS | 1 << JOINT_ROD | 1 << JOINT_ROPE,
    MOTORS = HINGES | SLIDERS | WHEELS,
};

// The types that have a field, where that is not all of them, and what to tell the others.
static const struct {
    unsigned types;
    const char *advice;
} USERS[JOINT_FIELD_COUNT] = {
    [JOINT_HERTZ] = {SPRINGS | MOTORS, "a spring, hinge, slider or wheel has"},
    [JOINT_DAMPING] = {SPRINGS | MOTORS, "a spring, hinge, slider or wheel has"},
    [JOINT_LENGTH] = {DISTANCES, "a spring, rod or rope has"},
    [JOINT_AT] = {MOTORS | 1 << JOINT_WELD, "its two ends are at_a and at_b"},
    [JOINT_AT_A] = {DISTANCES, "both its ends are at one point, 'at'"},
    [JOINT_AT_B] = {DISTANCES, "both its ends are at one point, 'at'"},
    [JOINT_AXIS] = {SLIDERS | WHEELS, "a slider or a wheel has"},
    [JOINT_LIMITS] = {MOTORS, "a hinge, slider or wheel has"},
    [JOINT_MOTOR] = {MOTORS, "a hinge, slider or wheel has"},
    [JOINT_TORQUE] = {HINGES | WHEELS, "a hinge or a wheel has, and a slider has force"},
    [JOINT_FORCE] = {SLIDERS, "a slider has, and a hinge or a wheel has torque"},
    [JOINT_ANGLE] = {MOTORS | 1 << JOINT_WELD},
    [JOINT_TRAVEL] = {SLIDERS | WHEELS},
};

static bool has_use_for(const JointObject *joint, int field) {
    return !USERS[field].types || (USERS[field].types & 1U << joint->def.type);
}

static bool is_made(const JointObject *joint) {
    return joint->part.serial != 0;
}

static void push_limits(lua_State *lua, const JointDef *def) {
    lua_createtable(lua, 2, 0);
    lua_pushnumber(lua, def->low > -PHYSICS_MAX_NUMBER ? def->low : -INFINITY);
    lua_rawseti(lua, -2, 1);
    lua_pushnumber(lua, def->high < PHYSICS_MAX_NUMBER ? def->high : INFINITY);
    lua_rawseti(lua, -2, 2);
}

// Where it is now, or was when it was removed.
static Vec2 place_of(const World *world, const JointObject *joint, int field) {
    JointDef def = joint->part.alive ? joint_read(world, joint->id) : joint->def;
    if (field == JOINT_AXIS) return def.axis;
    return field == JOINT_AT_A ? def.a.point : def.b.point;
}

static bool has_value(const JointObject *joint, int field) {
    const JointDef *def = &joint->def;
    switch (field) {
    case JOINT_HERTZ: // a rod and a rope read as they did in 1.0
    case JOINT_DAMPING: return def->type != JOINT_WELD;
    case JOINT_LIMITS: return def->has_limits;
    case JOINT_MOTOR: return def->has_motor;
    case JOINT_ANGLE:
    case JOINT_TRAVEL: return joint->part.alive && has_use_for(joint, field);
    default: return has_use_for(joint, field);
    }
}

static void get_field(lua_State *lua, int index, int field) {
    const World *world = world_of(lua);
    const JointObject *joint = lua_touserdata(lua, index);
    if (!has_value(joint, field)) {
        lua_pushnil(lua);
        return;
    }

    switch (field) {
    case JOINT_AT:
    case JOINT_AT_A:
    case JOINT_AT_B:
    case JOINT_AXIS: vec_push(lua, place_of(world, joint, field)); break;
    case JOINT_LIMITS: push_limits(lua, &joint->def); break;
    case JOINT_MOTOR: lua_pushnumber(lua, joint->def.motor_speed); break;
    case JOINT_ANGLE: lua_pushnumber(lua, joint_angle(world, joint->id)); break;
    case JOINT_TRAVEL: lua_pushnumber(lua, joint_travel(world, joint->id)); break;
    case JOINT_LOAD:
        lua_pushnumber(lua,
                       joint->part.alive ? joint_load(world, joint->id) : joint->breaking_load);
        break;
    default: part_get(lua, index, field);
    }
}

static JointEnd check_end(lua_State *lua, int value, const char *name, JointEnd opposite) {
    const BodyObject *body = object_test(lua, value, &BODY_TYPE);
    if (object_test(lua, value, &WALL_TYPE))
        script_raise(lua,
                     "%s must be a body or a vec, not a wall; a vec ties it to the scenery, and a "
                     "body with fixed = true can carry it along",
                     name);
    if (!body && !object_test(lua, value, &VEC_TYPE))
        check_fail_value(lua, value, name, "a body or a vec");
    if (!body) return (JointEnd){.point = vec_check(lua, value, name)};

    if (!body_is_alive(body)) script_raise(lua, "%s is a body that has been removed", name);
    if (body->id.index == opposite.body.index && body->id.generation == opposite.body.generation)
        script_raise(lua, "a and b are the same body");
    return (JointEnd){.body = body->id};
}

static void anchor_end(lua_State *lua, int value, int field, JointEnd *end) {
    const char *name = JOINT_FIELDS[field].name;
    if (field != JOINT_AT && !end->body.generation)
        script_raise(lua, "%s is a point on a body, but that end is a vec", name);

    end->point = vec_check(lua, value, name);
    end->anchored = true;
}

static Vec2 check_axis(lua_State *lua, int value) {
    Vec2 axis = vec_check(lua, value, "axis");
    double longer = fmax(fabs(axis.x), fabs(axis.y));
    if (longer == 0) script_raise(lua, "axis must have a direction, and not be vec(0, 0)");

    // Dividing first keeps the square of a tiny one from being zero.
    return vec2_normalized((Vec2){axis.x / longer, axis.y / longer});
}

// An infinite one leaves that side open.
static double check_limit(lua_State *lua, int index, const char *what, double open) {
    if (lua_type(lua, index) == LUA_TNUMBER && lua_tonumber(lua, index) == open)
        return copysign(PHYSICS_MAX_NUMBER, open);
    return check_range(lua, index, what, SIGNED(PHYSICS_MAX_NUMBER));
}

static void store_limits(lua_State *lua, int value, JointDef *def) {
    def->has_limits = lua_toboolean(lua, value);
    def->low = def->high = 0;
    if (!def->has_limits) return;

    if (!lua_istable(lua, value)) check_fail_value(lua, value, "limits", "{ low, high }");
    if (lua_rawlen(lua, value) != 2)
        script_raise(lua, "limits must be a list of two numbers, as in { -1, 1 }");
    lua_rawgeti(lua, value, 1);
    def->low = check_limit(lua, -1, "the low limit", -INFINITY);
    lua_rawgeti(lua, value, 2);
    def->high = check_limit(lua, -1, "the high limit", INFINITY);
    lua_pop(lua, 2);

    if (def->low > def->high)
        script_raise(lua, "the low limit, %g, is above the high one, %g", def->low, def->high);
}

static void store_motor(lua_State *lua, int value, JointDef *def) {
    double most = def->type == JOINT_SLIDER ? PHYSICS_MAX_SPEED : PHYSICS_MAX_SPIN;
    def->has_motor = lua_toboolean(lua, value);
    if (def->has_motor && lua_isboolean(lua, value))
        check_fail_value(lua, value, "motor", "a speed, or nil to run free");
    def->motor_speed = def->has_motor ? check_range(lua, value, "motor", SIGNED(most)) : 0;
}

// nil is no bound.
static double check_bound(lua_State *lua, int value, const char *name) {
    if (lua_isnil(lua, value)) return INFINITY;
    if (lua_type(lua, value) != LUA_TNUMBER || !(lua_tonumber(lua, value) >= 0))
        check_fail_value(lua, value, name, "a number, 0 or more");
    return lua_tonumber(lua, value);
}

// Raises unless the joint can take a value for that field now.
static void check_settable(lua_State *lua, const JointObject *joint, int field) {
    const char *name = JOINT_FIELDS[field].name;
    const char *type = joints_type_name(joint->def.type);
    bool holds_a_distance = joint_holds_a_distance(joint->def.type);

    if (!has_use_for(joint, field)) {
        if (holds_a_distance && (field == JOINT_HERTZ || field == JOINT_DAMPING))
            script_raise(lua, "only a spring has %s", name);
        script_raise(lua, "a %s has no %s; %s", type, name, USERS[field].advice);
    }

    bool is_end = field == JOINT_A || field == JOINT_B;
    bool is_fixed = is_end ? !holds_a_distance : field >= JOINT_AT && field <= JOINT_AXIS;
    if (is_fixed && is_made(joint))
        script_raise(lua, "a %s's '%s' cannot change; remove the %s and make another", type, name,
                     type);
}

// Checks a value and puts it in `def`. False for a field that part_set looks after.
static bool store_field(lua_State *lua, int field, int value, JointDef *def) {
    const char *name = JOINT_FIELDS[field].name;
    switch (field) {
    case JOINT_A: def->a = check_end(lua, value, name, def->b); return false;
    case JOINT_B: def->b = check_end(lua, value, name, def->a); return false;
    case JOINT_BROKE:
        if (lua_toboolean(lua, value)) check_function(lua, value, name);
        return false;
    case JOINT_AT:
        anchor_end(lua, value, field, &def->a);
        anchor_end(lua, value, field, &def->b);
        return true;
    case JOINT_AT_A: anchor_end(lua, value, field, &def->a); return true;
    case JOINT_AT_B: anchor_end(lua, value, field, &def->b); return true;
    case JOINT_AXIS: def->axis = check_axis(lua, value); return true;
    case JOINT_LIMITS: store_limits(lua, value, def); return true;
    case JOINT_MOTOR: store_motor(lua, value, def); return true;
    case JOINT_TORQUE:
    case JOINT_FORCE: def->motor_most = check_bound(lua, value, name); return true;
    case JOINT_STRENGTH: def->strength = check_bound(lua, value, name); return true;
    default: return false;
    }
}

static void set_field(lua_State *lua, int index, int field, int value) {
    JointObject *joint = lua_touserdata(lua, index);
    // What it has no use for is nil already.
    bool is_drive = field >= JOINT_LIMITS && field <= JOINT_FORCE;
    if (is_drive && lua_isnil(lua, value) && !has_use_for(joint, field)) return;
    check_settable(lua, joint, field);

    // On a copy, so that a refused value changes nothing.
    JointDef def = joint->def;
    bool is_stored = store_field(lua, field, value, &def);
    joint->def = def;
    if (!is_stored) part_set(lua, index, field, value);
    if (!joint->part.alive || field < PART_FIELD_COUNT || field == JOINT_BROKE) return;

    joint_write(world_of(lua), joint->id, &joint->def);
    // The physics decides whether a new end keeps the old one's anchor.
    if (field == JOINT_A || field == JOINT_B) joint->def = joint_read(world_of(lua), joint->id);
}

const ObjectType JOINT_TYPE = {
    .name = "joint",
    .size = sizeof(JointObject),
    .user_values = 1,
    .describe = part_describe,
    .hash = part_hash,
    .fields = JOINT_FIELDS,
    .get = get_field,
    .set = set_field,
    .push_all = entity_push_all,
    .own_api = offsetof(Part, own_api),
};
