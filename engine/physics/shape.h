// Shapes: the outlines of bodies that are not plain discs.
//
//     Buffer block = {0};
//     if (!shape_make_box(196, 28, 0, &block, &failure)) ...
//     body_set_shape(world, body, (const Shape *)block.data);
//
// A Shape is one block of shape_size() bytes with no pointers in it. It may be copied anywhere that
// is aligned for a double, and two that were made alike have the same bytes.
#pragma once

#include "base/failure.h"
#include "physics/types.h"

typedef struct Shape Shape;

enum { SHAPE_MAX_POINTS = 1024 }; // in all of a shape's outlines together

// A shape somewhere: its origin is at `position`, and it is turned about that by `angle`.
typedef struct PlacedShape {
    const Shape *shape;
    Vec2 position;
    double angle;
} PlacedShape;

// Each of these replaces the contents of `block` with a Shape. Numbers must be finite. A failure
// says what is degenerate or too large, and reads well after the call's name and a colon.

bool shape_make_circle(double radius, Buffer *block, Failure *failure);
// Centred. `radius` rounds the corners, within the size.
bool shape_make_box(double width, double height, double radius, Buffer *block, Failure *failure);
// Along x, with `length` between the two centres.
bool shape_make_capsule(double length, double radius, Buffer *block, Failure *failure);
// Convex or concave, in either winding. Points that repeat or lie on a straight side are dropped.
bool shape_make_polygon(const Vec2 *points, size_t count, Buffer *block, Failure *failure);
// Where parts overlap, the area counts for each.
bool shape_make_compound(const PlacedShape *parts, size_t count, Buffer *block, Failure *failure);

size_t shape_size(const Shape *shape);
double shape_area(const Shape *shape);
// Of the least circle about its origin that holds it.
double shape_radius(const Shape *shape);
// Its centre of mass.
Vec2 shape_center(const Shape *shape);
// Whether it is one circle about its origin. A body with such a shape is a plain disc.
bool shape_is_disc(const Shape *shape);

// The least radius that it may be scaled to, at which its thinnest part is PHYSICS_MIN_RADIUS.
double shape_least_radius(const Shape *shape);
// Scales it about its origin, so that shape_radius gives `radius`.
void shape_set_radius(Shape *shape, double radius);

// The points within `radius` of a polygon: of one point a circle, and of two a capsule. Only a
// convex polygon has a radius. Points wind from +x towards +y.
typedef struct Outline {
    const Vec2 *points; // within the Shape
    size_t count;
    double radius;
} Outline;

// The parts that it was made from, in order, with points that count from its origin.
size_t shape_part_count(const Shape *shape);
Outline shape_part(const Shape *shape, size_t part);
// The convex pieces that the parts are cut into, with points that count from shape_center.
size_t shape_piece_count(const Shape *shape);
Outline shape_piece(const Shape *shape, size_t piece);

// Whether they overlap; touching is not overlapping. If so, `push` is a move of `a` that parts
// them, which for two convex shapes is the shortest.
bool shape_penetration(const PlacedShape *a, const PlacedShape *b, Vec2 *push);
