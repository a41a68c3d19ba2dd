// Convexes that move and turn, and the time at which two of them meet.
#pragma once

#include "physics/core/convex.h"

// The motion of a frame whose origin follows a parabola, and which turns at a steady rate.
typedef struct RigidMotion {
    Path path;
    Vec2 rotation; // at time 0
    double spin;
} RigidMotion;

// The same motion, counted from `time`.
static inline RigidMotion motion_after(const RigidMotion *motion, double time) {
    RigidMotion later = *motion;
    later.path = path_after(&motion->path, time);
    if (motion->spin * time != 0)
        later.rotation = vec2_rotate(motion->rotation, maths_direction(motion->spin * time));
    return later;
}

static inline Transform motion_transform(const RigidMotion *motion) {
    return (Transform){.position = motion->path.position, .rotation = motion->rotation};
}

// The velocity of the material at a point of the world, at time 0.
static inline Vec2 motion_velocity_at(const RigidMotion *motion, Vec2 point) {
    Vec2 arm = vec2_sub(point, motion->path.position);
    return vec2_add_scaled(motion->path.velocity, vec2_perpendicular(arm), motion->spin);
}

typedef struct MovingConvex {
    Convex local; // in the moving frame
    RigidMotion motion;
} MovingConvex;

// Where it is at time 0.
static inline Convex moving_convex_placed(const MovingConvex *moving, ConvexStorage *storage) {
    return convex_placed(&moving->local, motion_transform(&moving->motion), storage->points,
                         storage->normals);
}

// How far it reaches along a unit vector, at time 0.
static inline double moving_convex_support(const MovingConvex *moving, Vec2 direction) {
    return vec2_dot(moving->motion.path.position, direction) +
           convex_support(&moving->local, vec2_unrotate(direction, moving->motion.rotation));
}

// When two convexes, now further apart than `distance`, first come within `precision` of it; or
// NEVER if not by the time `end`. The distance may be negative. For a pair that turns very fast
// the answer may be early, but it is never late.
double convex_time_of_impact(const MovingConvex *a, const MovingConvex *b, double distance,
                             double precision, double end);
