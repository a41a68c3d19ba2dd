// The separating axis test, and Sutherland and Hodgman's clipping of one edge against another.
#include "physics/core/convex.h"

// Cores that overlap by no more than this count as apart. Two capsules in line have an edge
// separation of zero, give or take rounding, however far apart their ends are.
#define CORE_ROUNDING 1e-7

// The sine of the angle at which a chain must run into a shape to close that way out.
#define STEEP 0.5

// Inlined, a Separation stays in registers.
#define SPECIALISED static inline __attribute__((always_inline))

static inline uint32_t next_point(const Convex *convex, uint32_t point) {
    return point + 1 < convex->count ? point + 1 : 0;
}

void convex_find_normals(const Vec2 *points, uint32_t count, Vec2 *normals) {
    for (uint32_t i = 0; i < count; i++) {
        Vec2 edge = vec2_sub(points[(i + 1) % count], points[i]);
        normals[i] = vec2_normalized((Vec2){edge.y, -edge.x});
    }
}

Box convex_box(const Convex *convex) {
    Box box = {convex->points[0], convex->points[0]};
    for (uint32_t i = 1; i < convex->count; i++)
        box = box_union(box, (Box){convex->points[i], convex->points[i]});
    return box_grown(box, convex->radius);
}

double convex_support(const Convex *convex, Vec2 direction) {
    double furthest = -NEVER;
    for (uint32_t i = 0; i < convex->count; i++)
        furthest = greater(furthest, vec2_dot(convex->points[i], direction));
    return furthest + convex->radius;
}

// The edge of one core that the other core lies furthest beyond.
typedef struct BestEdge {
    double distance;
    uint32_t edge;
} BestEdge;

// The least dot product of a normal with any of the points. Most shapes are boxes, which take no
// loop.
static inline double least_height(const Convex *convex, Vec2 normal) {
    const Vec2 *points = convex->points;
    if (convex->count == 4)
        return lesser(lesser(vec2_dot(normal, points[0]), vec2_dot(normal, points[1])),
                      lesser(vec2_dot(normal, points[2]), vec2_dot(normal, points[3])));

    double least = NEVER;
    for (uint32_t i = 0; i < convex->count; i++) least = lesser(least, vec2_dot(normal, points[i]));
    return least;
}

// `skipped` has a bit for each edge to leave out.
static inline BestEdge find_best_edge(const Convex *own, const Convex *other, uint32_t skipped) {
    BestEdge best = {.distance = -NEVER};
    if (own->count == 1) return best;

    for (uint32_t edge = 0; edge < own->count; edge++) {
        if (skipped >> edge & 1) continue;
        Vec2 normal = own->normals[edge];
        double distance = least_height(other, normal) - vec2_dot(normal, own->points[edge]);
        best.edge = distance > best.distance ? edge : best.edge;
        best.distance = greater(distance, best.distance);
    }
    return best;
}

// The point that lies furthest against `normal`.
static inline uint32_t deepest_point(const Convex *convex, Vec2 normal) {
    uint32_t deepest = 0;
    double least = NEVER;
    for (uint32_t i = 0; i < convex->count; i++) {
        double height = vec2_dot(normal, convex->points[i]);
        deepest = height < least ? i : deepest;
        least = lesser(least, height);
    }
    return deepest;
}

// How far along `normal` a chain's next point is, beyond a point of a segment.
static inline double onward_rise(const Convex *segment, uint32_t point, Vec2 normal) {
    if (!segment->onward) return 0;
    return vec2_dot(vec2_rotate(segment->onward[point], segment->normals[0]), normal);
}

// The edges of `own` that are no way out of an overlap: those along which a concave shape was cut,
// and those that would only take it off a segment and on to the next (Box2D's ghost vertices).
static uint32_t closed_edges(const Convex *own, const Convex *other) {
    uint32_t edges = own->inner_edges;
    for (uint32_t edge = 0; other->onward && edge < own->count; edge++) {
        Vec2 normal = own->normals[edge];
        uint32_t point = deepest_point(other, normal);
        double rise = onward_rise(other, point, normal);
        edges |= (uint32_t)(rise < -STEEP * vec2_length(other->onward[point])) << edge;
    }
    return edges;
}

// The far end of the incident edge: of the two edges at `point`, that which faces `normal` more.
static inline uint32_t incident_neighbour(const Convex *convex, uint32_t point, Vec2 normal) {
    uint32_t previous = point > 0 ? point - 1 : convex->count - 1;
    bool follows =
        vec2_dot(normal, convex->normals[point]) < vec2_dot(normal, convex->normals[previous]);
    return follows ? next_point(convex, point) : previous;
}

// Where the other core lies past the end of the reference edge, two points may be nearer than any
// edge shows. They are among the ends of the reference and incident edges. In `separation`, the
// distance is between the cores, and the normal points out of the reference.
SPECIALISED void try_corner(const Convex *reference, const Convex *other, Separation *separation) {
    uint32_t own_ends[2] = {separation->feature, next_point(reference, separation->feature)};
    Vec2 start = reference->points[own_ends[0]];
    Vec2 edge = vec2_sub(reference->points[own_ends[1]], start);
    double along = vec2_dot(vec2_sub(other->points[separation->nearest], start), edge);
    if (along >= 0 && along <= vec2_length2(edge)) return;

    uint32_t own = own_ends[along > 0];
    uint32_t nearest = separation->nearest;
    uint32_t neighbour = incident_neighbour(other, nearest, separation->normal);
    Vec2 offset = vec2_sub(other->points[nearest], reference->points[own]);
    Vec2 neighbour_offset = vec2_sub(other->points[neighbour], reference->points[own]);
    if (vec2_length2(neighbour_offset) < vec2_length2(offset)) {
        nearest = neighbour;
        offset = neighbour_offset;
    }
    double length = vec2_length(offset);
    if (length < CORE_ROUNDING) return;

    // The line between them is the best axis only if nothing else of either reaches further.
    Vec2 axis = vec2_scale(offset, 1 / length);
    double distance = (other->radius - convex_support(other, vec2_scale(axis, -1))) -
                      (convex_support(reference, axis) - reference->radius);
    if (distance <= separation->distance + CORE_ROUNDING) return;

    separation->distance = distance;
    separation->normal = axis;
    separation->is_corner = true;
    separation->feature = own;
    separation->nearest = nearest;
}

static Separation separate_circles(const Convex *a, const Convex *b) {
    Vec2 offset = vec2_sub(a->points[0], b->points[0]);
    double length = vec2_length(offset);
    return (Separation){.distance = length - a->radius - b->radius,
                        .normal = direction_or_any(offset, length, 0),
                        .is_corner = true};
}

// Whether an edge shows by itself that two convexes are at least `range` apart.
static inline bool is_out_of_range(const Convex *a, const Convex *b, BestEdge edge, double range) {
    return edge.distance >= 0 && edge.distance - (a->radius + b->radius) >= range;
}

// It may give a distance of NEVER for any from `range` up.
SPECIALISED Separation separate(const Convex *a, const Convex *b, double range, double bias) {
    if (a->count == 1 && b->count == 1) return separate_circles(a, b);

    BestEdge of_b = find_best_edge(b, a, 0);
    if (is_out_of_range(a, b, of_b, range)) return (Separation){.distance = NEVER};
    BestEdge of_a = find_best_edge(a, b, 0);
    bool cores_overlap = greater(of_a.distance, of_b.distance) < -CORE_ROUNDING;

    if (cores_overlap && ((a->inner_edges | b->inner_edges) || b->onward)) {
        BestEdge outer_a = find_best_edge(a, b, closed_edges(a, b));
        BestEdge outer_b = find_best_edge(b, a, b->inner_edges);
        if (greater(outer_a.distance, outer_b.distance) > -NEVER) {
            of_a = outer_a;
            of_b = outer_b;
        }
    }

    bool a_is_reference = of_a.distance > of_b.distance + bias;
    const Convex *reference = a_is_reference ? a : b;
    const Convex *other = a_is_reference ? b : a;
    BestEdge best = a_is_reference ? of_a : of_b;
    if (is_out_of_range(a, b, best, range)) return (Separation){.distance = NEVER};

    Separation separation = {.distance = best.distance,
                             .normal = reference->normals[best.edge],
                             .a_is_reference = a_is_reference,
                             .feature = best.edge};
    separation.nearest = deepest_point(other, separation.normal);
    if (!cores_overlap) try_corner(reference, other, &separation);

    return (Separation){
        .distance = separation.distance - (a->radius + b->radius),
        .normal = vec2_scale(separation.normal, a_is_reference ? -1 : 1),
        .a_is_reference = a_is_reference,
        .is_corner = separation.is_corner,
        .feature = separation.feature,
        .nearest = separation.nearest,
    };
}

Separation convex_separation(const Convex *a, const Convex *b, double bias) {
    return separate(a, b, NEVER, bias);
}

// A point in the frame of the reference edge: along it from its start, and out from it.
typedef struct EdgePoint {
    double along, height;
} EdgePoint;

static inline EdgePoint edge_point(Vec2 point, Vec2 start, Vec2 normal) {
    Vec2 offset = vec2_sub(point, start);
    return (EdgePoint){.along = vec2_cross(normal, offset), .height = vec2_dot(normal, offset)};
}

// A stretch of the incident edge, with its ends in order along the reference edge.
typedef struct Stretch {
    EdgePoint low, high;
} Stretch;

// Cuts it to what lies from 0 to `length`. False if no stretch of it lies there.
static inline bool clip_stretch(Stretch *stretch, double length) {
    EdgePoint low = stretch->low;
    EdgePoint high = stretch->high;
    double from = greater(low.along, 0);
    double to = lesser(high.along, length);
    if (to - from <= CORE_ROUNDING) return false;

    double slope = (high.height - low.height) / (high.along - low.along);
    stretch->low = (EdgePoint){from, low.height + slope * (from - low.along)};
    stretch->high = (EdgePoint){to, high.height + slope * (to - high.along)};
    return true;
}

// As in Manifold. Nothing slides off the end at which a chain turns towards it.
static inline double shared_length(const Convex *reference, uint32_t edge, Stretch stretch,
                                   double length) {
    Vec2 normal = reference->normals[edge];
    bool is_closed_behind = onward_rise(reference, edge, normal) > CORE_ROUNDING;
    bool is_closed_ahead =
        onward_rise(reference, next_point(reference, edge), normal) > CORE_ROUNDING;
    return lesser(is_closed_behind ? NEVER : stretch.high.along,
                  is_closed_ahead ? NEVER : length - stretch.low.along);
}

SPECIALISED void find_manifold(const Convex *a, const Convex *b, const Separation *separation,
                               Manifold *manifold) {
    bool flipped = separation->a_is_reference;
    const Convex *reference = flipped ? a : b;
    const Convex *other = flipped ? b : a;
    Vec2 normal = vec2_scale(separation->normal, flipped ? -1 : 1);
    Vec2 start = reference->points[separation->feature];

    int count = 1;
    double shared = 0;
    EdgePoint deepest = edge_point(other->points[separation->nearest], start, normal);
    Stretch stretch = {deepest, deepest};
    if (!separation->is_corner) {
        Vec2 end = reference->points[next_point(reference, separation->feature)];
        double length = edge_point(end, start, normal).along;
        uint32_t neighbour = incident_neighbour(other, separation->nearest, normal);
        EdgePoint far_end = edge_point(other->points[neighbour], start, normal);
        Stretch incident = far_end.along > deepest.along ? (Stretch){deepest, far_end}
                                                         : (Stretch){far_end, deepest};

        shared = shared_length(reference, separation->feature, incident, length);
        if (clip_stretch(&incident, length)) {
            stretch = incident;
            count = 2;
        }
    }

    // Seen from `a`, the reference edge of a flipped pair runs the other way.
    for (int i = 0; i < 2; i++) {
        double along = i == 0 ? stretch.low.along : stretch.high.along;
        double height = i == 0 ? stretch.low.height : stretch.high.height;
        double gap = height - reference->radius - other->radius;
        Duo foot = duo_of(start) + duo_of(vec2_perpendicular(normal)) * along;
        duo_store(&manifold->points[i ^ flipped],
                  foot + duo_of(normal) * (reference->radius + gap / 2));
        manifold->gaps[i ^ flipped] = gap;
    }
    manifold->distance = separation->distance;
    manifold->normal = separation->normal;
    manifold->count = count;
    manifold->shared_length = shared;
}

bool convex_collide(const Convex *a, const Convex *b, double range, double bias,
                    Manifold *manifold) {
    Separation separation = separate(a, b, range, bias);
    if (separation.distance >= range) return false;

    find_manifold(a, b, &separation, manifold);
    return true;
}

void convex_collide_with_edge(const Convex *a, const Convex *b, uint32_t edge, Manifold *manifold) {
    Vec2 normal = b->normals[edge];
    uint32_t nearest = deepest_point(a, normal);
    double height = vec2_dot(normal, vec2_sub(a->points[nearest], b->points[edge]));
    Separation separation = {.distance = height - (a->radius + b->radius),
                             .normal = normal,
                             .feature = edge,
                             .nearest = nearest};
    find_manifold(a, b, &separation, manifold);
}
