// Boxes, parabolic paths and small numeric helpers, private to the physics.
#pragma once

#include "base/math/maths.h"
#include "base/simd/lane.h"
#include "physics/types.h"

#include <string.h>

#define NEVER ((double)INFINITY)

// For a function that only prefetches. Out of line, GCC would take a call of it for one without
// effect, and drop it.
#define PREFETCH_INLINE static inline __attribute__((always_inline))

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

// The greater of `a` and zero, for which compilers would branch. A negative number cancels.
static inline double positive_part(double a) {
    return (a + fabs(a)) / 2;
}

// Within plus or minus `limit`. NaN becomes 0.
static inline double saturate(double value, double limit) {
    if (fabs(value) <= limit) return value;
    return isnan(value) ? 0 : copysign(limit, value);
}

static inline Vec2 vec2_saturate(Vec2 v, double limit) {
    return (Vec2){saturate(v.x, limit), saturate(v.y, limit)};
}

// At least the length, and cheaper.
static inline double vec2_taxicab(Vec2 v) {
    return fabs(v.x) + fabs(v.y);
}

// A Vec2 in one register, for the loops that visit every body.
typedef double Duo __attribute__((vector_size(2 * sizeof(double))));

static inline Duo duo_of(Vec2 v) {
    return (Duo){v.x, v.y};
}

static inline Duo duo_load(const Vec2 *from) {
    Duo duo;
    memcpy(&duo, from, sizeof duo);
    return duo;
}

static inline double duo_dot(Duo a, Duo b) {
    Duo products = a * b;
    return products[0] + products[1];
}

// As vec2_rotate, and with the same bits.
static inline Duo duo_rotate(Duo v, Vec2 rotation) {
    return v * rotation.x + (Duo){v[1], v[0]} * (Duo){-rotation.y, rotation.y};
}

static inline void duo_store(Vec2 *to, Duo duo) {
    memcpy(to, &duo, sizeof duo);
}

static inline Quad quad_of_duos(Duo low, Duo high) {
    typedef double Four __attribute__((vector_size(4 * sizeof(double))));
    return __builtin_convertvector((Four){low[0], low[1], high[0], high[1]}, Quad);
}

typedef struct Box {
    Vec2 low, high;
} Box;

static inline Box box_around(Vec2 center, double reach) {
    return (Box){{center.x - reach, center.y - reach}, {center.x + reach, center.y + reach}};
}

static inline Box box_union(Box a, Box b) {
    return (Box){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                 {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static inline Box box_grown(Box box, double margin) {
    return (Box){{box.low.x - margin, box.low.y - margin},
                 {box.high.x + margin, box.high.y + margin}};
}

static inline bool box_overlaps(Box a, Box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

// Strictly. It uses & so as to take no branch.
static inline bool box_contains(Box outer, Box inner) {
    return (outer.low.x < inner.low.x) & (inner.high.x < outer.high.x) &
           (outer.low.y < inner.low.y) & (inner.high.y < outer.high.y);
}

// Motion under constant acceleration.
typedef struct Path {
    Vec2 position, velocity, acceleration;
} Path;

static inline Vec2 path_displacement(const Path *path, double time) {
    return vec2_scale(vec2_add_scaled(path->velocity, path->acceleration, time / 2), time);
}

static inline Path path_after(const Path *path, double time) {
    return (Path){vec2_add(path->position, path_displacement(path, time)),
                  vec2_add_scaled(path->velocity, path->acceleration, time), path->acceleration};
}

// At least how far the path strays from its chord, which is a t^2 / 8, halfway along.
static inline double path_sag(const Path *path, double time) {
    return vec2_taxicab(path->acceleration) * time * time / 8;
}

static inline Box path_box(const Path *path, double time, double radius) {
    double reach = radius + path_sag(path, time);
    Vec2 end = vec2_add(path->position, path_displacement(path, time));
    return box_union(box_around(path->position, reach), box_around(end, reach));
}

// When gap + speed t + acceleration t^2 / 2 first falls to zero from a gap of 0 or more, or NEVER.
static inline double time_to_close(double gap, double speed, double acceleration) {
    double discriminant = speed * speed - 2 * acceleration * gap;
    if (discriminant < 0 || (speed >= 0 && acceleration >= 0)) return NEVER;

    // Of the two forms of the quadratic formula, take the one in which nothing cancels.
    double root = sqrt(discriminant);
    return speed < 0 ? 2 * gap / (root - speed) : (speed + root) / -acceleration;
}

// As path_time_to_reach, without acceleration.
static inline double line_time_to_reach(Vec2 position, Vec2 velocity, double distance) {
    double approach = -vec2_dot(position, velocity);
    if (approach <= 0) return NEVER;
    // The cross product keeps its precision for a small target far away.
    double miss = vec2_cross(position, velocity);
    double discriminant = vec2_length2(velocity) * distance * distance - miss * miss;
    if (discriminant <= 0) return NEVER;
    double outside = vec2_length2(position) - distance * distance;
    return positive_part(outside) / (approach + sqrt(discriminant));
}

// When a point on `path`, now outside, first comes within `distance` of the origin. Any result
// above `limit` means not by then.
double path_time_to_reach(const Path *path, double distance, double limit);

// The points whose dot product with a unit normal is at least `offset`.
typedef struct HalfPlane {
    Vec2 normal;
    double offset;
} HalfPlane;

// The point nearest to the origin that lies in all of them. False if they have none in common.
bool half_planes_nearest(const HalfPlane *planes, size_t count, Vec2 *nearest);

// The nth point of a sequence that covers the unit disc evenly. It is never the centre.
Vec2 disc_point(uint32_t n);
// The direction of `offset`, whose length is given. For zero, one that depends on `seed` alone.
static inline Vec2 direction_or_any(Vec2 offset, double length, uint32_t seed) {
    return length > 1e-100 ? vec2_scale(offset, 1 / length) : vec2_normalized(disc_point(seed));
}
