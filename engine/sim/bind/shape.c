#include "sim/bind/shape.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"

#include <string.h>

// Scaling a shape moves its least radius by a few roundings, which must not make a tween fail.
#define LEAST_RADIUS_SLACK 1e-6

typedef struct ShapeObject {
    const ObjectType *type;
    double block[]; // the Shape
} ShapeObject;

static const Shape *shape_of(const void *object) {
    return (const Shape *)((const ShapeObject *)object)->block;
}

// Whether its points are the corners of a rectangle about the origin, in shape_make_box's order.
static bool is_box(Outline outline) {
    if (outline.count != 4) return false;

    Vec2 half = outline.points[2];
    const Vec2 corners[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        if (!vec2_equal(outline.points[i], corners[i])) return false;
    return half.x > 0 && half.y > 0;
}

// As the call that would make it, where that is short.
static void describe(const void *object, Buffer *text) {
    const Shape *shape = shape_of(object);
    size_t parts = shape_part_count(shape);
    Outline outline = shape_part(shape, 0);
    double radius = outline.radius;

    if (parts > 1) {
        buffer_printf(text, "compound(%zu parts)", parts);
    } else if (outline.count == 1) {
        buffer_printf(text, "circle(%g)", radius);
    } else if (outline.count == 2) {
        double length = vec2_distance(outline.points[0], outline.points[1]);
        buffer_printf(text, "capsule(%g, %g)", length, radius);
    } else if (is_box(outline)) {
        Vec2 half = outline.points[2];
        buffer_printf(text, "box(%g, %g", 2 * (half.x + radius), 2 * (half.y + radius));
        if (radius > 0) buffer_printf(text, ", { radius = %g }", radius);
        buffer_append_text(text, ")");
    } else {
        buffer_printf(text, "polygon(%zu points)", outline.count);
    }
}

// From the parts alone, which decide the rest, and whose bytes are the same on every target.
static void hash(const void *object, Hasher *hasher) {
    const Shape *shape = shape_of(object);
    for (size_t part = 0; part < shape_part_count(shape); part++) {
        Outline outline = shape_part(shape, part);
        hash_integer(hasher, outline.count);
        hash_number(hasher, outline.radius);
        hash_bytes(hasher, outline.points, outline.count * sizeof(Vec2));
    }
}

const ObjectType SHAPE_TYPE = {
    .name = "shape",
    .size = sizeof(ShapeObject),
    .is_immutable = true,
    .describe = describe,
    .hash = hash,
};

Shape *shape_push(lua_State *lua, const Shape *shape) {
    ShapeObject *object = object_new_extended(lua, &SHAPE_TYPE, shape_size(shape));
    return memcpy(object->block, shape, shape_size(shape));
}

const Shape *shape_push_scaled(lua_State *lua, const Shape *shape, double radius) {
    Shape *copy = shape_push(lua, shape);
    if (radius != shape_radius(copy)) shape_set_radius(copy, radius);
    return copy;
}

const Shape *shape_push_circle(lua_State *lua, double radius, Buffer *block) {
    Failure failure;
    if (!shape_make_circle(radius, block, &failure)) script_raise(lua, "%s", failure.message);
    return shape_push(lua, (const Shape *)(void *)block->data);
}

const Shape *shape_test(lua_State *lua, int index) {
    const ShapeObject *object = object_test(lua, index, &SHAPE_TYPE);
    return object ? shape_of(object) : NULL;
}

const Shape *shape_check(lua_State *lua, int index, const char *what) {
    const Shape *shape = shape_test(lua, index);
    if (!shape) check_fail_value(lua, index, what, "a Shape, such as geom.box(40, 20)");
    return shape;
}

double shape_check_radius(lua_State *lua, const Shape *shape, double radius) {
    double least = shape_least_radius(shape);
    if (radius < least * (1 - LEAST_RADIUS_SLACK))
        script_raise(lua, "radius must be at least %g, or this shape is too thin; not %g", least,
                     radius);
    return fmax(radius, least);
}

static int shape_index(lua_State *lua) {
    const Shape *shape = shape_of(lua_touserdata(lua, 1));
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";

    if (strcmp(name, "area") == 0)
        lua_pushnumber(lua, shape_area(shape));
    else if (strcmp(name, "radius") == 0)
        lua_pushnumber(lua, shape_radius(shape));
    else if (strcmp(name, "center") == 0)
        vec_push(lua, shape_center(shape));
    else
        lua_pushnil(lua);
    return 1;
}

static bool are_equal(const Shape *a, const Shape *b) {
    if (shape_part_count(a) != shape_part_count(b)) return false;

    for (size_t part = 0; part < shape_part_count(a); part++) {
        Outline first = shape_part(a, part);
        Outline second = shape_part(b, part);
        if (first.count != second.count || first.radius != second.radius) return false;
        for (size_t i = 0; i < first.count; i++)
            if (!vec2_equal(first.points[i], second.points[i])) return false;
    }
    return true;
}

static int shape_equal(lua_State *lua) {
    const Shape *a = shape_test(lua, 1);
    const Shape *b = shape_test(lua, 2);
    lua_pushboolean(lua, a && b && are_equal(a, b));
    return 1;
}

void shape_register(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {{"__index", shape_index}, {"__eq", shape_equal}, {0}};
    object_register(lua, &SHAPE_TYPE, METAMETHODS, NULL);
}
