// geom: two circles at one instant.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"

typedef struct Circle {
    Vec2 pos;
    double radius;
} Circle;

// Bodies and tables are both read through their fields.
static Circle check_circle(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !object_test(lua, index, &BODY_TYPE))
        check_fail_value(lua, index, index == 1 ? "the first circle" : "the second circle",
                         "a body or { pos = ..., radius = ... }");

    lua_getfield(lua, index, "pos");
    Vec2 pos = vec_check(lua, -1, "a circle's pos");
    lua_getfield(lua, index, "radius");
    Circle circle = {pos, check_size(lua, -1, "a circle's radius")};
    lua_pop(lua, 2);
    return circle;
}

static bool overlap(Circle a, Circle b) {
    double reach = a.radius + b.radius;
    return vec2_length2(vec2_sub(a.pos, b.pos)) < reach * reach;
}

static Vec2 penetration(Circle a, Circle b) {
    Vec2 offset = vec2_sub(a.pos, b.pos);
    double distance = vec2_length(offset);
    Vec2 direction = distance > 0 ? vec2_normalized(offset) : (Vec2){1, 0};
    return vec2_scale(direction, a.radius + b.radius - distance);
}

static int geom_overlaps(lua_State *lua) {
    Circle a = check_circle(lua, 1);
    lua_pushboolean(lua, overlap(a, check_circle(lua, 2)));
    return 1;
}

static int geom_penetration(lua_State *lua) {
    Circle a = check_circle(lua, 1);
    Circle b = check_circle(lua, 2);
    if (overlap(a, b))
        vec_push(lua, penetration(a, b));
    else
        lua_pushnil(lua);
    return 1;
}

// Infinite for a fixed circle.
static double check_mass(lua_State *lua, int index) {
    lua_getfield(lua, index, "mass");
    double mass = check_optional(lua, -1, "a circle's mass", PHYSICS_MIN_MASS, PHYSICS_MAX_MASS, 1);
    lua_getfield(lua, index, "fixed");
    bool fixed = lua_toboolean(lua, -1);
    lua_pop(lua, 2);
    return fixed ? INFINITY : mass;
}

static int geom_separate(lua_State *lua) {
    const Circle circles[] = {check_circle(lua, 1), check_circle(lua, 2)};
    const double masses[] = {check_mass(lua, 1), check_mass(lua, 2)};
    bool overlapping = overlap(circles[0], circles[1]) && !lua_rawequal(lua, 1, 2);
    lua_settop(lua, 2);

    Vec2 push = penetration(circles[0], circles[1]);

    // Both positions are checked before either is assigned.
    for (int i = 0; overlapping && i < 2; i++) {
        double share = isinf(masses[1 - i]) ? 1 : masses[1 - i] / (masses[0] + masses[1]);
        vec_push(lua, vec2_add_scaled(circles[i].pos, push, i == 0 ? share : -share));
        vec_check(lua, -1, "the new position");
    }

    for (int i = 0; overlapping && i < 2; i++) {
        if (isinf(masses[i])) continue;
        lua_pushvalue(lua, 3 + i);
        lua_setfield(lua, 1 + i, "pos");
    }

    lua_pushboolean(lua, overlapping);
    return 1;
}

void bind_geom(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"overlaps", geom_overlaps},
        {"penetration", geom_penetration},
        {"separate", geom_separate},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
}
