// What is inside a Shape.
#pragma once

#include "physics/core/convex.h"
#include "physics/shape.h"

// So many pieces in a row make a group, which a search may pass over as one. Any left at the end
// are in none.
enum { GROUP_PIECES = 8 };

// A run of a shape's points: the outline of a part, or a convex piece.
typedef struct ShapeRing {
    uint32_t first, count;
    uint32_t inner_edges; // of a piece; as in Convex
    float group_reach;    // of the first piece of a group: the radius about `middle` that holds it
    double radius;
    Vec2 middle;  // of a circle that holds a piece
    double reach; // its radius
} ShapeRing;

// The rings are followed by the points, and those by as many normals.
struct Shape {
    uint32_t size, point_count;
    uint32_t part_count, piece_count;
    double area;
    double gyration; // the square of its radius of gyration: inertia divided by mass
    double radius;   // about the origin
    double reach;    // the same about the centre of mass
    double
        thickness; // 2 area / perimeter of its thinnest part: a disc's radius, half a square's side
    Vec2 center;
    Box box;           // that holds it, in the frame of the centre of mass
    ShapeRing rings[]; // the parts, then the pieces
};

static inline const Vec2 *shape_points(const Shape *shape) {
    return (const Vec2 *)(shape->rings + shape->part_count + shape->piece_count);
}

static inline const ShapeRing *shape_piece_ring(const Shape *shape, uint32_t piece) {
    return &shape->rings[shape->part_count + piece];
}

// Sets `group_reach`, from the circles of the pieces.
void shape_measure_groups(Shape *shape);

// In the frame of the centre of mass. It names every member, as convex_circle does.
static inline Convex shape_convex(const Shape *shape, uint32_t piece) {
    const ShapeRing *ring = shape_piece_ring(shape, piece);
    const Vec2 *points = shape_points(shape) + ring->first;
    return (Convex){.points = points,
                    .normals = points + shape->point_count,
                    .count = ring->count,
                    .inner_edges = ring->inner_edges,
                    .radius = ring->radius,
                    .onward = NULL};
}
