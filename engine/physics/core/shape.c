// Reading and scaling a Shape, and the overlap of two.
#include "physics/core/solid.h"

// Each round parts the deepest pair of pieces, which may push another pair together.
enum { PENETRATION_ROUNDS = 16 };

size_t shape_size(const Shape *shape) {
    return shape->size;
}

double shape_area(const Shape *shape) {
    return shape->area;
}

double shape_radius(const Shape *shape) {
    return shape->radius;
}

Vec2 shape_center(const Shape *shape) {
    return shape->center;
}

bool shape_is_disc(const Shape *shape) {
    return shape->part_count == 1 && shape->rings[0].count == 1 && vec2_is_zero(shape->center);
}

double shape_least_radius(const Shape *shape) {
    return shape->radius * PHYSICS_MIN_RADIUS / shape->thickness;
}

void shape_measure_groups(Shape *shape) {
    for (uint32_t first = 0; first + GROUP_PIECES <= shape->piece_count; first += GROUP_PIECES) {
        ShapeRing *group = &shape->rings[shape->part_count + first];
        double reach = 0;
        for (const ShapeRing *ring = group; ring < group + GROUP_PIECES; ring++)
            reach = greater(reach, vec2_distance(ring->middle, group->middle) + ring->reach);
        group->group_reach = (float)(reach * 1.001); // with room for rounding
    }
}

void shape_set_radius(Shape *shape, double radius) {
    double factor = radius / shape->radius;
    shape->radius = radius;
    shape->area *= factor * factor;
    shape->gyration *= factor * factor;
    shape->reach *= factor;
    shape->thickness *= factor;
    shape->center = vec2_scale(shape->center, factor);
    shape->box = (Box){vec2_scale(shape->box.low, factor), vec2_scale(shape->box.high, factor)};

    for (uint32_t i = 0; i < shape->part_count + shape->piece_count; i++) {
        ShapeRing *ring = &shape->rings[i];
        ring->radius *= factor;
        ring->reach *= factor;
        ring->middle = vec2_scale(ring->middle, factor);
    }

    Vec2 *points = (Vec2 *)shape_points(shape);
    for (uint32_t i = 0; i < shape->point_count; i++) points[i] = vec2_scale(points[i], factor);
    shape_measure_groups(shape);
}

static Outline outline_of(const Shape *shape, const ShapeRing *ring) {
    return (Outline){
        .points = shape_points(shape) + ring->first, .count = ring->count, .radius = ring->radius};
}

size_t shape_part_count(const Shape *shape) {
    return shape->part_count;
}

Outline shape_part(const Shape *shape, size_t part) {
    return outline_of(shape, &shape->rings[part]);
}

size_t shape_piece_count(const Shape *shape) {
    return shape->piece_count;
}

Outline shape_piece(const Shape *shape, size_t piece) {
    return outline_of(shape, shape_piece_ring(shape, (uint32_t)piece));
}

static Solid solid_of(const PlacedShape *placed) {
    Transform origin = {placed->position, maths_direction(placed->angle)};
    Solid solid = solid_of_shape(placed->shape);
    solid.motion.path.position = transform_point(origin, placed->shape->center);
    solid.motion.rotation = origin.rotation;
    return solid;
}

bool shape_penetration(const PlacedShape *a, const PlacedShape *b, Vec2 *push) {
    Solid moved = solid_of(a);
    Solid other = solid_of(b);
    Vec2 start = moved.motion.path.position;

    *push = (Vec2){0, 0};
    for (int round = 0; round < PENETRATION_ROUNDS; round++) {
        Manifold deepest;
        if (!solids_nearest(&moved, &other, 0, &deepest)) return round > 0;
        if (round > 0 && deepest.distance > -1e-9 * moved.thickness) break;

        *push = vec2_add_scaled(*push, deepest.normal, -deepest.distance);
        moved.motion.path.position = vec2_add(start, *push);
    }
    return true;
}
