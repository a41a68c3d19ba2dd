// Rounded convex polygons, of which every shape and wall is made: the distance between two, and
// where they touch.
#pragma once

#include "physics/core/geometry.h"

enum { CONVEX_MAX_POINTS = 32 };

// The points within `radius` of a convex polygon, its core. A core of one point makes a circle,
// and one of two a capsule. The arrays are borrowed.
typedef struct Convex {
    const Vec2 *points;  // wound from +x towards +y
    const Vec2 *normals; // outwards, of the edge that starts at each point; unused for one point
    uint32_t count;
    uint32_t inner_edges; // a bit for each edge along which a concave polygon was cut
    double radius;

    // For a segment of a chain, or else NULL: the way from each point to the chain's next
    // beyond it, in the frame whose x is the first normal. It is zero at an end of the chain.
    const Vec2 *onward;
} Convex;

// Room for the arrays of one Convex.
typedef struct ConvexStorage {
    Vec2 points[CONVEX_MAX_POINTS], normals[CONVEX_MAX_POINTS];
} ConvexStorage;

// A frame within the world. `rotation` is the cosine and sine of its angle.
typedef struct Transform {
    Vec2 position, rotation;
} Transform;

static inline Vec2 transform_point(Transform transform, Vec2 point) {
    return vec2_add(transform.position, vec2_rotate(point, transform.rotation));
}

// Writes a convex in the world's frame to two arrays of its count.
static inline Convex convex_placed(const Convex *local, Transform transform, Vec2 *points,
                                   Vec2 *normals) {
    Duo origin = duo_of(transform.position);
    for (uint32_t i = 0, count = local->count; i < count; i++) {
        duo_store(&points[i], origin + duo_rotate(duo_load(&local->points[i]), transform.rotation));
        duo_store(&normals[i], duo_rotate(duo_load(&local->normals[i]), transform.rotation));
    }

    return (Convex){.points = points,
                    .normals = normals,
                    .count = local->count,
                    .inner_edges = local->inner_edges,
                    .radius = local->radius,
                    .onward = local->onward};
}

// Borrows `center`. It names every member, or GCC would clear and fill a copy on the stack, and the
// wide loads that then move it would each wait for several stores.
static inline Convex convex_circle(const Vec2 *center, double radius) {
    return (Convex){.points = center,
                    .normals = center,
                    .count = 1,
                    .inner_edges = 0,
                    .radius = radius,
                    .onward = NULL};
}

// Writes the outward normal of each edge. No two points in a row are the same.
void convex_find_normals(const Vec2 *points, uint32_t count, Vec2 *normals);
Box convex_box(const Convex *convex);
// How far it reaches along a unit vector: the greatest dot product of that with a point of it.
double convex_support(const Convex *convex, Vec2 direction);

// The axis along which two convexes are furthest apart, or overlap least.
typedef struct Separation {
    double distance; // negative if they overlap
    Vec2 normal;     // towards `a`

    // The reference is the one that gives the axis, as the normal of its edge `feature`; or, for
    // a corner, as the line from its point `feature`. `nearest` is a point of the other.
    bool a_is_reference, is_corner;
    uint32_t feature, nearest;
} Separation;

// By the separating axis test. An edge of `b` is taken unless one of `a` is better by `bias`, so
// that rounding does not make two parallel edges take turns. Only `b` may be of a chain.
Separation convex_separation(const Convex *a, const Convex *b, double bias);

// Where two convexes touch or will touch: one point, or the two ends of a stretch of edge.
typedef struct Manifold {
    double distance; // as in Separation
    Vec2 normal;     // towards `a`
    Vec2 points[2];  // midway between the surfaces, in order along the normal's perpendicular
    double gaps[2];  // negative where they overlap
    int count;       // with one, the second is a copy

    // How far one would have to slide across the normal to clear the other's edge. It is 0 for a
    // corner, and near 0 where two sharp corners graze.
    double shared_length;
} Manifold;

// Writes the manifold and returns true, if they are less than `range` apart. `bias` is as above.
bool convex_collide(const Convex *a, const Convex *b, double range, double bias,
                    Manifold *manifold);
// The manifold along one given edge of `b`.
void convex_collide_with_edge(const Convex *a, const Convex *b, uint32_t edge, Manifold *manifold);

// The middle of a flat contact, and the nearer end of a tilted one. `tolerance` tells them apart.
static inline Vec2 manifold_point(const Manifold *manifold, double tolerance) {
    double tilt = manifold->gaps[1] - manifold->gaps[0];
    if (fabs(tilt) > tolerance) return manifold->points[tilt < 0];
    return vec2_lerp(manifold->points[0], manifold->points[1], 0.5);
}
