// geom: two circles or shapes at one instant. bind_shape.c makes the shapes.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_shape.h"

// A circle, or a shape that reaches that far.
typedef struct Figure {
    Vec2 pos;
    double radius;
    const Shape *shape; // or NULL
    double angle;
} Figure;

// Pushes the `shape` of a body or a table. A 1.0 scene's __index was never asked for one.
static const Shape *push_shape_of(lua_State *lua, int index) {
    if (!lua_istable(lua, index))
        body_shape_push(lua, index);
    else if (game_of(lua)->settings.api >= 2)
        lua_getfield(lua, index, "shape");
    else if (!check_option(lua, index, "shape"))
        lua_pushnil(lua);
    return shape_test(lua, -1);
}

// Bodies and tables are both read through their fields. It leaves the shape on the stack.
static Figure check_figure(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !object_test(lua, index, &BODY_TYPE))
        check_fail_value(lua, index, index == 1 ? "the first circle" : "the second circle",
                         "a body or { pos = ..., radius = ... }");

    Figure figure = {.shape = push_shape_of(lua, index)};
    lua_getfield(lua, index, "pos");
    figure.pos = vec_check(lua, -1, figure.shape ? "a shape's pos" : "a circle's pos");
    lua_getfield(lua, index, "radius");
    if (!figure.shape) {
        figure.radius = check_size(lua, -1, "a circle's radius");
        return figure;
    }

    double own_radius = shape_radius(figure.shape);
    figure.radius = check_optional(lua, -1, "a shape's radius", PHYSICS_MIN_RADIUS,
                                   PHYSICS_MAX_RADIUS, own_radius);
    lua_getfield(lua, index, "angle");
    figure.angle = check_optional(lua, -1, "a shape's angle", SIGNED(CHECK_LIMIT), 0);

    if (figure.radius != own_radius) {
        figure.radius = shape_check_radius(lua, figure.shape, figure.radius);
        figure.shape = shape_push_scaled(lua, figure.shape, figure.radius);
    }
    if (shape_is_disc(figure.shape)) figure.shape = NULL;
    return figure;
}

static void check_figures(lua_State *lua, Figure figures[2]) {
    lua_settop(lua, 2);
    figures[0] = check_figure(lua, 1);
    figures[1] = check_figure(lua, 2);
}

// A circle becomes a shape, on the stack. One of no size stands for a point.
static PlacedShape place(lua_State *lua, Figure figure) {
    if (!figure.shape) {
        double radius = fmax(figure.radius, PHYSICS_MIN_RADIUS);
        figure.shape = shape_push_circle(lua, radius, &sim_of(lua)->scratch);
    }
    return (PlacedShape){.shape = figure.shape, .position = figure.pos, .angle = figure.angle};
}

// Whether they overlap. If so, `push` takes the first out of the second.
static bool penetrate(lua_State *lua, const Figure figures[2], Vec2 *push) {
    Vec2 offset = vec2_sub(figures[0].pos, figures[1].pos);
    double reach = figures[0].radius + figures[1].radius;
    if (!(vec2_length2(offset) < reach * reach)) return false;

    if (figures[0].shape || figures[1].shape) {
        PlacedShape first = place(lua, figures[0]);
        PlacedShape second = place(lua, figures[1]);
        return shape_penetration(&first, &second, push);
    }

    double distance = vec2_length(offset);
    Vec2 direction = distance > 0 ? vec2_normalized(offset) : (Vec2){1, 0};
    *push = vec2_scale(direction, reach - distance);
    return true;
}

static int geom_overlaps(lua_State *lua) {
    Figure figures[2];
    check_figures(lua, figures);

    Vec2 push;
    lua_pushboolean(lua, penetrate(lua, figures, &push));
    return 1;
}

static int geom_penetration(lua_State *lua) {
    Figure figures[2];
    check_figures(lua, figures);

    Vec2 push;
    if (penetrate(lua, figures, &push))
        vec_push(lua, push);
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
    Figure figures[2];
    check_figures(lua, figures);
    const double masses[] = {check_mass(lua, 1), check_mass(lua, 2)};

    Vec2 push = {0, 0};
    bool overlapping = !lua_rawequal(lua, 1, 2) && penetrate(lua, figures, &push);
    lua_settop(lua, 2);

    // Both positions are checked before either is assigned.
    for (int i = 0; overlapping && i < 2; i++) {
        double share = isinf(masses[1 - i]) ? 1 : masses[1 - i] / (masses[0] + masses[1]);
        vec_push(lua, vec2_add_scaled(figures[i].pos, push, i == 0 ? share : -share));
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
    bind_shape(lua);
}
