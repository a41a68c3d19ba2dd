// A spring, rod or rope as the solver sees it, for distance_joints.c, joint_chain.c and linkage.c.
#pragma once

#include "physics/solver/solver_state.h"

// A rod's length is restored at no more than this many lengths or radii a second.
#define ROD_PULL_RATE 60
// A joint shorter than this share of its bodies' radii has no direction to speak of.
#define PIN_LENGTH 0.001

struct DistanceConstraint {
    Joint *joint;
    JointType type;
    bool continues; // a chain: its `a` is the `b` of the constraint before
    bool acted;     // it has moved its bodies in this step
    bool is_stiff;  // it undoes a bounce within a step: a stiff spring, or a rod of a rigid frame

    bool is_singular; // it begins a chain that is straight between fixed ends
    bool has_grown;   // its stretch grew in the last substep
    bool is_gathered; // a linkage has been tried for it in this step
    bool in_linkage;  // that succeeded, so the chain solver leaves it alone

    SolverBody *a, *b;
    Displacement *displacement_a, *displacement_b;
    float share_a, share_b;
    double mass; // reduced
    Vec2 offset; // of `a` from `b`, at the start of the step
    double length;

    float nx, ny; // towards `a`; these four are measured again at every substep
    float stretch, inverse_distance;

    float stiffness, damping; // a spring's impulse for each unit of stretch, and of speed
    float pull_speed;         // the fastest that a rod's or a rope's length is restored
    float impulse;            // outwards
    float total;              // of the impulses, over the substeps
    VelocityChange applied;   // to the relative velocity

    // Its row in the chain's system.
    float target; // the speed of parting wanted
    bool slack;
    double upper, change;
};

static inline bool distance_is_pin(const DistanceConstraint *link) {
    return link->length < PIN_LENGTH * link->pull_speed / ROD_PULL_RATE;
}

// What its errors are judged against: its length, or a pin's bodies' radii.
static inline double distance_size(const DistanceConstraint *link) {
    return distance_is_pin(link) ? link->pull_speed / ROD_PULL_RATE : link->length;
}

// Of `a` from `b`, now.
static inline Vec2 distance_offset(const DistanceConstraint *link) {
    Vec2 motion = {link->displacement_a->dx - link->displacement_b->dx,
                   link->displacement_a->dy - link->displacement_b->dy};
    return vec2_add(link->offset, motion);
}

static inline float distance_parting_speed(const DistanceConstraint *link) {
    return (link->a->vx - link->b->vx) * link->nx + (link->a->vy - link->b->vy) * link->ny;
}

// Changes the velocity of `a` relative to `b`.
static inline void distance_apply(DistanceConstraint *link, float x, float y) {
    link->a->vx += x * link->share_a;
    link->a->vy += y * link->share_a;
    link->b->vx -= x * link->share_b;
    link->b->vy -= y * link->share_b;

    link->applied.x += x;
    link->applied.y += y;
}

// Replaces the accumulated impulse, and applies the difference. A rope cannot push.
static inline void distance_set_impulse(DistanceConstraint *link, float impulse) {
    if (link->type == JOINT_ROPE && impulse > 0) impulse = 0;

    float change = impulse - link->impulse;
    distance_apply(link, change * link->nx, change * link->ny);
    link->impulse = impulse;
    link->acted |= impulse != 0;
}
