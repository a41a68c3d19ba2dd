// Two-dimensional vectors in double precision.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct Vec2 {
    double x, y;
} Vec2;

static inline Vec2 vec2_add(Vec2 a, Vec2 b) {
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 vec2_sub(Vec2 a, Vec2 b) {
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 vec2_scale(Vec2 v, double s) {
    return (Vec2){v.x * s, v.y * s};
}

// a + b * s
static inline Vec2 vec2_add_scaled(Vec2 a, Vec2 b, double s) {
    return (Vec2){a.x + b.x * s, a.y + b.y * s};
}

static inline double vec2_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vec2_length2(Vec2 v) {
    return vec2_dot(v, v);
}

static inline double vec2_length(Vec2 v) {
    return sqrt(vec2_dot(v, v));
}

static inline double vec2_distance(Vec2 a, Vec2 b) {
    return vec2_length(vec2_sub(a, b));
}

// A quarter turn from +x towards +y.
static inline Vec2 vec2_perpendicular(Vec2 v) {
    return (Vec2){-v.y, v.x};
}

static inline Vec2 vec2_lerp(Vec2 a, Vec2 b, double t) {
    return vec2_add_scaled(a, vec2_sub(b, a), t);
}

// Zero stays zero.
static inline Vec2 vec2_normalized(Vec2 v) {
    double length = vec2_length(v);
    return length > 0 ? (Vec2){v.x / length, v.y / length} : (Vec2){0, 0};
}

// `rotation` is (cos, sin) of the angle, as from maths_direction.
static inline Vec2 vec2_rotate(Vec2 v, Vec2 rotation) {
    return (Vec2){v.x * rotation.x - v.y * rotation.y, v.x * rotation.y + v.y * rotation.x};
}

static inline Vec2 vec2_unrotate(Vec2 v, Vec2 rotation) {
    return vec2_rotate(v, (Vec2){rotation.x, -rotation.y});
}

static inline Vec2 vec2_min(Vec2 a, Vec2 b) {
    return (Vec2){fmin(a.x, b.x), fmin(a.y, b.y)};
}

static inline Vec2 vec2_max(Vec2 a, Vec2 b) {
    return (Vec2){fmax(a.x, b.x), fmax(a.y, b.y)};
}

static inline bool vec2_equal(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}
static inline bool vec2_is_zero(Vec2 v) {
    return v.x == 0 && v.y == 0;
}
