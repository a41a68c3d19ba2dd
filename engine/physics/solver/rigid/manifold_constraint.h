// A contact of a rigid body as the solver sees it: two points that share a normal and a friction.
#pragma once

#include "physics/solver/constraint_graph.h"

// The second gap of a manifold with one point. It is never closed.
#define NO_POINT 1e30F

// An arm is the cross product of a point's offset from a body's centre with the normal, and a
// lever the same with the tangent, which both points share. They are divided by the body's radius,
// so that times SolverBody.rim they give a speed. The kernels read the fields four at a time.
typedef struct ManifoldContact {
    uint32_t solver_a, solver_b;
    uint32_t body, other; // collider ids; a is `body`

    float nx, ny; // towards a
    float gaps[2];

    float arms_a[2], arms_b[2];

    float lever_a, lever_b;
    float friction, push_speed;

    float inverse_mass_a, inverse_mass_b;
    float turn_a, turn_b; // mass times radius squared over inertia; 0 for what cannot turn

    float impulses[2], tangent; // the warm start, as accelerations
    float total;                // of its normal impulses, once it is solved

    float rebounds[2];    // the speeds at which its points are to part, if they meet
    float roll_a, roll_b; // as arms, for the torque of rolling resistance

    float rolling;   // the most of that torque, for each unit of normal impulse
    float speed;     // of approach, at first
    uint32_t pieces; // as in ManifoldWarmStart
    float bounce;    // where it has a rebound
} ManifoldContact;

// Manifolds of which no two share a solver body. Impulses are those of one substep.
typedef struct ManifoldBatch {
    _Alignas(32) float nx[KERNEL_BATCH];
    float ny[KERNEL_BATCH];
    float share_a[KERNEL_BATCH], share_b[KERNEL_BATCH];
    float turn_a[KERNEL_BATCH], turn_b[KERNEL_BATCH]; // times the share
    float arm_a[2][KERNEL_BATCH], arm_b[2][KERNEL_BATCH];
    float normal[2][KERNEL_BATCH], gap[2][KERNEL_BATCH];
    float push_speed[KERNEL_BATCH], softness[KERNEL_BATCH];
    float over_relaxation[KERNEL_BATCH];

    // Of the 2 by 2 matrix that turns the points' impulses into speeds: the inverses of its
    // diagonal, the term off it, and the first term of its inverse.
    float mass[2][KERNEL_BATCH], coupling[KERNEL_BATCH], block_mass[KERNEL_BATCH];

    // `solve` reads none of the rest.
    float first_gap[2][KERNEL_BATCH];
    float lever_a[KERNEL_BATCH], lever_b[KERNEL_BATCH];
    float tangent[KERNEL_BATCH], tangent_mass[KERNEL_BATCH], friction[KERNEL_BATCH];
    float total[KERNEL_BATCH];
    float roll[KERNEL_BATCH]; // the impulse of rolling resistance
} ManifoldBatch;

// The stages of substeps.h.
typedef struct ManifoldKernels {
    ConstraintKernel *prepare, *solve, *relax;
    // `relax`, with rolling resistance.
    ConstraintKernel *relax_rolling;
    // Writes the warm starts and the totals to the records.
    ConstraintKernel *finish;
    // After `finish`: one pass towards stopping the points that are to rebound, and one towards
    // their rebounds. Both add to the records' totals.
    ConstraintKernel *stop, *bounce;
} ManifoldKernels;
