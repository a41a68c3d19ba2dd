// A disc or a Shape in motion, and the pairs of convex pieces at which it may meet something.
#pragma once

#include "physics/core/convex_motion.h"
#include "physics/core/shape_layout.h"

typedef struct Solid {
    const Shape *shape; // NULL for a disc
    double reach;       // the radius of a circle about the centre of mass that holds it
    double thickness;   // as in Shape; its tolerances are shares of this
    RigidMotion motion; // of the centre of mass
} Solid;

// These two lie at rest at the world's origin.
static inline Solid solid_of_disc(double radius) {
    return (Solid){.reach = radius, .thickness = radius, .motion.rotation = {1, 0}};
}
static inline Solid solid_of_shape(const Shape *shape) {
    return (Solid){.shape = shape,
                   .reach = shape->reach,
                   .thickness = shape->thickness,
                   .motion.rotation = {1, 0}};
}

static inline uint32_t solid_piece_count(const Solid *solid) {
    return solid->shape ? solid->shape->piece_count : 1;
}

static inline MovingConvex solid_piece(const Solid *solid, uint32_t piece) {
    static const Vec2 ORIGIN;
    Convex local =
        solid->shape ? shape_convex(solid->shape, piece) : convex_circle(&ORIGIN, solid->reach);
    return (MovingConvex){.local = local, .motion = solid->motion};
}

// The least box that holds it at time 0.
Box solid_box(const Solid *solid);

// At least how fast turning moves its outline.
static inline double solid_rim_speed(const Solid *solid) {
    return solid->shape ? fabs(solid->motion.spin) * solid->reach : 0;
}

// At least how far turning moves any point of its outline within `time`.
static inline double solid_swing(const Solid *solid, double time) {
    return lesser(solid_rim_speed(solid) * time, 2 * solid->reach);
}

// At least how far any point of its outline moves within `time`, against a point on `path`.
static inline double solid_travel(const Solid *solid, const Path *path, double time) {
    const Path *own = &solid->motion.path;
    double speed = vec2_distance(own->velocity, path->velocity);
    double gain = vec2_taxicab(vec2_sub(own->acceleration, path->acceleration)) * time;
    return (speed + gain / 2) * time + solid_swing(solid, time);
}

// At least how much nearer two solids come within `time`.
static inline double solids_travel(const Solid *a, const Solid *b, double time) {
    return solid_travel(a, &b->motion.path, time) + solid_swing(b, time);
}

// A piece of each of two things, with their numbers.
typedef struct PiecePair {
    MovingConvex a, b;
    uint32_t piece_a, piece_b;
} PiecePair;

// The same pair, counted from `time`.
static inline PiecePair pieces_after(const PiecePair *pair, double time) {
    PiecePair later = *pair;
    later.a.motion = motion_after(&pair->a.motion, time);
    later.b.motion = motion_after(&pair->b.motion, time);
    return later;
}

typedef void PieceVisitor(void *context, const PiecePair *pair);

// These visit, in a fixed order, at least the pairs of pieces that are within `range` at time 0.
// In the first, `b` and its number are the same in every pair.
void solid_visit_near(const Solid *a, const MovingConvex *b, uint32_t piece_b, double range,
                      PieceVisitor *visit, void *context);
void solids_visit_near(const Solid *a, const Solid *b, double range, PieceVisitor *visit,
                       void *context);

// Where two pieces touch, if they are less than `range` apart at time 0. `bias` is as in
// convex_separation.
bool pieces_collide(const PiecePair *pair, double range, double bias, Manifold *manifold);

// The same for the nearest or deepest pair of pieces.
bool solid_nearest(const Solid *a, const MovingConvex *b, double range, Manifold *manifold);
bool solids_nearest(const Solid *a, const Solid *b, double range, Manifold *manifold);
