// A body as the solver sees it. Its parts lie in parallel arrays, so that a pass over the
// constraints brings into the cache only what it reads.
#pragma once

#include "physics/world/rules.h"

// The kernels load one as a Quad.
typedef struct SolverBody {
    float vx, vy;
    float rim;    // its spin times its radius
    float pushed; // once it is solved, how many contacts moved it
} SolverBody;

// Since the start of the step.
typedef struct Displacement {
    float dx, dy;
} Displacement;

// The displacement with how far the rim has turned, for the constraints of rigid bodies. The
// kernels load one as a Quad.
typedef struct SolverPose {
    float dx, dy, rim, unused;
} SolverPose;

typedef struct SolverMaterial {
    float inverse_mass;
    float grip;       // the root of its friction, so that a pair's friction is a product
    float push_speed; // the fastest that an overlap may open
    float turns;      // 1, or -1 if it cannot
} SolverMaterial;

// What a constraint's impulses of one substep have added to a solver body's velocities.
typedef struct VelocityChange {
    float x, y, rim;
} VelocityChange;

static inline SolverMaterial solver_material(const Body *body, const BodyDetail *detail) {
    return (SolverMaterial){
        .inverse_mass = body->flags & BODY_FIXED ? 0 : (float)(1 / detail->mass),
        .grip = sqrtf((float)detail->friction),
        .push_speed = (float)(PUSH_RATE * body->radius),
        .turns = body->flags & BODY_UPRIGHT ? -1 : 1,
    };
}
