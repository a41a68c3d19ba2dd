// geom.circle, box, capsule, polygon and compound.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"

#include <string.h>

// Each shape is built in the scratch buffer, which outlives an error.
static Buffer *block_of(lua_State *lua) {
    return &sim_of(lua)->scratch;
}

static int give_shape(lua_State *lua, const char *call, bool is_made, const Failure *failure) {
    if (!is_made) script_raise(lua, "geom.%s: %s", call, failure->message);
    shape_push(lua, (const Shape *)(void *)block_of(lua)->data);
    return 1;
}

static int geom_circle(lua_State *lua) {
    double radius = check_number(lua, 1, "the radius");

    Failure failure;
    return give_shape(lua, "circle", shape_make_circle(radius, block_of(lua), &failure), &failure);
}

static int geom_box(lua_State *lua) {
    static const char *const OPTIONS[] = {"radius", NULL};

    double width = check_number(lua, 1, "the width");
    double height = check_number(lua, 2, "the height");
    if (lua_type(lua, 3) == LUA_TNUMBER)
        script_raise(lua, "geom.box takes a width and a height, and is centred on its body; for "
                          "round corners, add { radius = ... }");
    check_options(lua, 3, OPTIONS);
    double radius = check_option_range(lua, 3, "radius", SIGNED(CHECK_LIMIT), 0);

    Failure failure;
    bool is_made = shape_make_box(width, height, radius, block_of(lua), &failure);
    return give_shape(lua, "box", is_made, &failure);
}

static int geom_capsule(lua_State *lua) {
    double length = check_number(lua, 1, "the length");
    double radius = check_number(lua, 2, "the radius");

    Failure failure;
    bool is_made = shape_make_capsule(length, radius, block_of(lua), &failure);
    return give_shape(lua, "capsule", is_made, &failure);
}

static int geom_polygon(lua_State *lua) {
    size_t count = 0;
    const Vec2 *listed = vec_check_points(lua, 1, block_of(lua), &count);
    if (count > SHAPE_MAX_POINTS)
        script_raise(lua, "geom.polygon: the shape has %zu points, and the limit is %d", count,
                     SHAPE_MAX_POINTS);

    // The shape is about to take their place in the buffer.
    Vec2 points[SHAPE_MAX_POINTS];
    if (count > 0) memcpy(points, listed, count * sizeof(Vec2));

    Failure failure;
    bool is_made = shape_make_polygon(points, count, block_of(lua), &failure);
    return give_shape(lua, "polygon", is_made, &failure);
}

// Refuses any key but the shape's, `pos` and `angle`.
static void check_part_keys(lua_State *lua, int entry, size_t number) {
    lua_Integer known = 1;
    int top = lua_gettop(lua);
    known += check_option(lua, entry, "pos");
    known += check_option(lua, entry, "angle");
    lua_settop(lua, top);

    for (lua_pushnil(lua); lua_next(lua, entry); lua_pop(lua, 1))
        if (--known < 0)
            script_raise(lua, "geom.compound: part %zu may hold only a shape, pos and angle",
                         number);
}

// The entry on top of the stack is a Shape, or { shape, pos = ..., angle = ... }. The list that it
// came from keeps the shape alive.
static PlacedShape check_part(lua_State *lua, size_t number) {
    int entry = lua_gettop(lua);
    PlacedShape part = {.shape = shape_test(lua, entry)};
    if (part.shape) return part;

    if (lua_istable(lua, entry)) {
        lua_rawgeti(lua, entry, 1);
        part.shape = shape_test(lua, -1);
    }
    if (!part.shape)
        script_raise(lua,
                     "geom.compound: part %zu must start with a Shape, as in "
                     "{ geom.box(40, 20), pos = vec(0, 10) }",
                     number);

    check_part_keys(lua, entry, number);
    if (check_option(lua, entry, "pos")) part.position = vec_check(lua, -1, "a part's pos");
    if (check_option(lua, entry, "angle")) part.angle = check_number(lua, -1, "a part's angle");
    return part;
}

static int geom_compound(lua_State *lua) {
    check_table(lua, 1, "the parts");
    lua_settop(lua, 1);
    size_t count = lua_rawlen(lua, 1);
    if (count > SHAPE_MAX_POINTS)
        script_raise(lua, "geom.compound: the shape has %zu parts, and the limit is %d", count,
                     SHAPE_MAX_POINTS);
    if (check_option(lua, 1, "pos") || check_option(lua, 1, "angle"))
        script_raise(lua, "geom.compound: pos and angle belong to a part, as in "
                          "geom.compound { { shape, pos = ... } }");

    PlacedShape parts[SHAPE_MAX_POINTS];
    for (size_t i = 0; i < count; i++, lua_settop(lua, 1)) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        parts[i] = check_part(lua, i + 1);
    }

    Failure failure;
    bool is_made = shape_make_compound(parts, count, block_of(lua), &failure);
    return give_shape(lua, "compound", is_made, &failure);
}

void bind_shape(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"circle", geom_circle},   {"box", geom_box},           {"capsule", geom_capsule},
        {"polygon", geom_polygon}, {"compound", geom_compound}, {0},
    };
    shape_register(lua);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
