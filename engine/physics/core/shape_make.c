// Makes a Shape from outlines: cuts them into convex pieces, and works out how its mass lies.
#include "physics/core/polygon.h"
#include "physics/core/shape_layout.h"

#include <stdlib.h>

// A centre of mass within this share of the radius from the origin is the origin, so that `pos`
// reads back exactly for a symmetrical shape.
#define CENTER_ROUNDING 1e-12

typedef struct ShapeDraft {
    ARRAY(Vec2) points;
    ARRAY(ShapeRing) parts, pieces;
} ShapeDraft;

// The integrals of 1, x and |x|^2 over an area.
typedef struct Moments {
    double area;
    Vec2 first;
    double second;
} Moments;

// Adds moments that were taken about `origin`, by the parallel axis theorem.
static void add_moments(Moments *sum, Moments part, Vec2 origin) {
    sum->area += part.area;
    sum->first = vec2_add(sum->first, vec2_add_scaled(part.first, origin, part.area));
    sum->second +=
        part.second + 2 * vec2_dot(part.first, origin) + part.area * vec2_length2(origin);
}

// Of the triangle between the origin, `a` and `b`. They are negative if it winds backwards.
static Moments triangle_moments(Vec2 a, Vec2 b) {
    double area = vec2_cross(a, b) / 2;
    return (Moments){.area = area,
                     .first = vec2_scale(vec2_add(a, b), area / 3),
                     .second = area * (vec2_length2(a) + vec2_dot(a, b) + vec2_length2(b)) / 6};
}

// Of the sector about the origin that turns by `angle` from one unit vector to another.
static Moments sector_moments(Vec2 from, Vec2 to, double angle, double radius) {
    double square = radius * radius;
    Vec2 spread = vec2_perpendicular(vec2_sub(from, to));
    return (Moments){.area = angle * square / 2,
                     .first = vec2_scale(spread, square * radius / 3),
                     .second = angle * square * square / 4};
}

// A rounded outline is its core, a rectangle along each edge, and a sector at each corner. The
// moments are taken about its first point, which keeps their precision far from the origin.
static Moments outline_moments(const Vec2 *points, uint32_t count, double radius,
                               double *perimeter) {
    *perimeter = MATHS_TAU * radius;
    if (count == 1) return sector_moments((Vec2){0, 0}, (Vec2){0, 0}, MATHS_TAU, radius);

    Moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        Vec2 from = vec2_sub(points[i], points[0]);
        Vec2 to = vec2_sub(points[(i + 1) % count], points[0]);
        double length = vec2_distance(from, to);
        *perimeter += length;
        add_moments(&sum, triangle_moments(from, to), (Vec2){0, 0});
        if (radius == 0) continue;

        Vec2 normal = vec2_normalized(vec2_perpendicular(vec2_sub(from, to)));
        Moments strip = {.area = length * radius};
        strip.second = strip.area * (length * length + radius * radius) / 12;
        add_moments(&sum, strip, vec2_add_scaled(vec2_lerp(from, to, 0.5), normal, radius / 2));

        Vec2 onward = vec2_sub(points[(i + 1) % count], points[(i + 2) % count]);
        Vec2 next_normal = vec2_normalized(vec2_perpendicular(onward));
        double angle =
            maths_atan2(fabs(vec2_cross(normal, next_normal)), vec2_dot(normal, next_normal));
        add_moments(&sum, sector_moments(normal, next_normal, angle, radius), to);
    }
    return sum;
}

static void measure_mass(Shape *shape) {
    const Vec2 *points = shape_points(shape);
    Moments sum = {0};
    shape->thickness = NEVER;
    for (const ShapeRing *part = shape->rings; part < shape->rings + shape->part_count; part++) {
        const Vec2 *own = points + part->first;
        double perimeter = 0;
        Moments moments = outline_moments(own, part->count, part->radius, &perimeter);
        add_moments(&sum, moments, vec2_sub(own[0], points[0]));
        shape->thickness = lesser(shape->thickness, 2 * moments.area / perimeter);
        for (uint32_t i = 0; i < part->count; i++)
            shape->radius = greater(shape->radius, vec2_length(own[i]) + part->radius);
    }

    Vec2 offset = vec2_scale(sum.first, 1 / sum.area);
    shape->area = sum.area;
    shape->gyration = sum.second / sum.area - vec2_length2(offset);
    shape->center = vec2_add(points[0], offset);
    if (fabs(shape->center.x) < CENTER_ROUNDING * shape->radius) shape->center.x = 0;
    if (fabs(shape->center.y) < CENTER_ROUNDING * shape->radius) shape->center.y = 0;
}

// Moves the pieces to the frame of the centre of mass, and finds their normals and bounds.
static void finish_pieces(Shape *shape) {
    for (uint32_t piece = 0; piece < shape->piece_count; piece++) {
        ShapeRing *ring = &shape->rings[shape->part_count + piece];
        Vec2 *points = (Vec2 *)shape_points(shape) + ring->first;
        for (uint32_t i = 0; i < ring->count; i++) points[i] = vec2_sub(points[i], shape->center);
        convex_find_normals(points, ring->count, points + shape->point_count);

        Convex convex = shape_convex(shape, piece);
        Box box = convex_box(&convex);
        shape->box = box_union(shape->box, box);
        ring->middle = vec2_lerp(box.low, box.high, 0.5);
        for (uint32_t i = 0; i < ring->count; i++) {
            ring->reach =
                greater(ring->reach, vec2_distance(points[i], ring->middle) + ring->radius);
            shape->reach = greater(shape->reach, vec2_length(points[i]) + ring->radius);
        }
    }
}

static bool check_size(const Shape *shape, Failure *failure) {
    if (!(shape->thickness >= PHYSICS_MIN_RADIUS * (1 - 1e-9)))
        return failure_set(failure, "the shape is too thin: no part may be under %g px across",
                           2 * PHYSICS_MIN_RADIUS);
    if (shape->radius > PHYSICS_MAX_RADIUS)
        return failure_set(failure, "the shape reaches %g px from its origin, and the limit is %g",
                           shape->radius, PHYSICS_MAX_RADIUS);
    return true;
}

static bool write_shape(const ShapeDraft *draft, Buffer *block, Failure *failure) {
    size_t points_size = draft->points.count * sizeof(Vec2);
    Shape header = {.point_count = (uint32_t)draft->points.count,
                    .part_count = (uint32_t)draft->parts.count,
                    .piece_count = (uint32_t)draft->pieces.count};
    buffer_clear(block);
    buffer_append(block, &header, sizeof header);
    buffer_append(block, draft->parts.items, draft->parts.count * sizeof(ShapeRing));
    buffer_append(block, draft->pieces.items, draft->pieces.count * sizeof(ShapeRing));
    buffer_append(block, draft->points.items, points_size);
    memset(buffer_extend(block, points_size), 0, points_size);

    Shape *shape = (Shape *)block->data;
    shape->size = (uint32_t)block->size;
    measure_mass(shape);
    finish_pieces(shape);
    shape_measure_groups(shape);
    return check_size(shape, failure);
}

// Adds the pieces of the last part, each with a copy of its points.
static bool add_pieces(ShapeDraft *draft, Failure *failure) {
    ShapeRing part = draft->parts.items[draft->parts.count - 1];
    PolygonPieces pieces = {0};
    if (!polygon_decompose(draft->points.items + part.first, part.count, &pieces))
        return failure_set(failure, "the polygon is too thin in places to have an inside");

    for (const PolygonPiece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        *ARRAY_PUSH(draft->pieces) = (ShapeRing){.first = (uint32_t)draft->points.count,
                                                 .count = piece->count,
                                                 .inner_edges = piece->inner_edges,
                                                 .radius = part.radius};
        for (uint32_t i = 0; i < piece->count; i++) {
            Vec2 point = draft->points.items[part.first + piece->corners[i]];
            *ARRAY_PUSH(draft->points) = point;
        }
    }
    free(pieces.items);
    return true;
}

static bool add_part(ShapeDraft *draft, Outline outline, Transform transform, Failure *failure) {
    *ARRAY_PUSH(draft->parts) = (ShapeRing){.first = (uint32_t)draft->points.count,
                                            .count = (uint32_t)outline.count,
                                            .radius = outline.radius};
    // Adding zero turns minus zero into zero, so that equal shapes have equal bytes.
    for (size_t i = 0; i < outline.count; i++)
        *ARRAY_PUSH(draft->points) =
            vec2_add(transform_point(transform, outline.points[i]), (Vec2){0, 0});
    return add_pieces(draft, failure);
}

static void draft_free(ShapeDraft *draft) {
    free(draft->points.items);
    free(draft->parts.items);
    free(draft->pieces.items);
}

static bool make_from_outline(Outline outline, Buffer *block, Failure *failure) {
    ShapeDraft draft = {0};
    bool is_made = add_part(&draft, outline, (Transform){.rotation = {1, 0}}, failure) &&
                   write_shape(&draft, block, failure);
    draft_free(&draft);
    return is_made;
}

static bool refuse_points(size_t count, Failure *failure) {
    return failure_set(failure, "the shape has %zu points, and the limit is %d", count,
                       SHAPE_MAX_POINTS);
}

bool shape_make_circle(double radius, Buffer *block, Failure *failure) {
    return shape_make_capsule(0, radius, block, failure);
}

bool shape_make_capsule(double length, double radius, Buffer *block, Failure *failure) {
    if (radius <= 0) return failure_set(failure, "the radius must be above 0, not %g", radius);
    if (length < 0) return failure_set(failure, "the length must be 0 or more, not %g", length);
    return shape_make_box(length + 2 * radius, 2 * radius, radius, block, failure);
}

bool shape_make_box(double width, double height, double radius, Buffer *block, Failure *failure) {
    if (width <= 0 || height <= 0)
        return failure_set(failure, "the width and height must be above 0, not %g and %g", width,
                           height);
    if (radius < 0 || 2 * radius > lesser(width, height))
        return failure_set(failure,
                           "the radius must be from 0 to %g, half the shorter side, not %g",
                           lesser(width, height) / 2, radius);

    // A core without width or height leaves a capsule or a circle.
    Vec2 half = {width / 2 - radius, height / 2 - radius};
    if (half.x < CENTER_ROUNDING * radius) half.x = 0;
    if (half.y < CENTER_ROUNDING * radius) half.y = 0;
    Vec2 corners[4] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    Outline outline = {.points = corners, .count = 4, .radius = radius};
    if (half.x == 0 || half.y == 0) {
        corners[1] = half;
        outline.count = vec2_is_zero(half) ? 1 : 2;
    }
    return make_from_outline(outline, block, failure);
}

bool shape_make_polygon(const Vec2 *points, size_t count, Buffer *block, Failure *failure) {
    if (count < 3) return failure_set(failure, "a polygon needs 3 points or more, not %zu", count);
    if (count > SHAPE_MAX_POINTS) return refuse_points(count, failure);

    Vec2 tidy[SHAPE_MAX_POINTS];
    memcpy(tidy, points, count * sizeof *points);
    return polygon_tidy(tidy, &count, failure) &&
           make_from_outline((Outline){.points = tidy, .count = count}, block, failure);
}

bool shape_make_compound(const PlacedShape *parts, size_t count, Buffer *block, Failure *failure) {
    size_t point_count = 0;
    for (const PlacedShape *placed = parts; placed < parts + count; placed++)
        for (size_t i = 0; i < shape_part_count(placed->shape); i++)
            point_count += shape_part(placed->shape, i).count;
    if (count == 0) return failure_set(failure, "a compound needs one shape or more");
    if (point_count > SHAPE_MAX_POINTS) return refuse_points(point_count, failure);

    ShapeDraft draft = {0};
    bool is_made = true;
    for (const PlacedShape *placed = parts; placed < parts + count; placed++) {
        Transform transform = {placed->position, maths_direction(placed->angle)};
        for (size_t i = 0; is_made && i < shape_part_count(placed->shape); i++)
            is_made = add_part(&draft, shape_part(placed->shape, i), transform, failure);
    }
    is_made = is_made && write_shape(&draft, block, failure);
    draft_free(&draft);
    return is_made;
}
