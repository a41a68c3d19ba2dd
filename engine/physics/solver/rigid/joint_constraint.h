// A joint between two points of bodies that can turn, as the solver sees it.
//
// Two bodies have three freedoms in the plane. A constraint leaves one of them to its drive, which
// is a spring, a motor and a pair of limits, and may lock the other two. There are two kinds:
//
//     a pin     drives the angle, and may lock the anchors together
//     a rail    drives the travel along an axis, and may lock the line and the angle
//
// So a hinge is a pin, and a weld one whose limits meet. A slider is a rail. A wheel is a rail with
// a free angle, and a pin that only drives. A rod is a rail that locks nothing, whose axis follows
// its anchors.
#pragma once

#include "physics/solver/constraint_graph.h"

// Stands for no limit, and for a motor that never stalls. Sums and products of it stay finite.
#define JOINT_UNBOUNDED 1e25F

// Constraints of one kind, of which no two share a solver body. Everything is of `b` relative to
// `a`, and impulses are those of one substep.
typedef struct JointBatch {
    _Alignas(32) float share_a[KERNEL_BATCH];
    float share_b[KERNEL_BATCH];
    float turn_a[KERNEL_BATCH], turn_b[KERNEL_BATCH]; // the share, times mass over inertia
    float radius_a[KERNEL_BATCH], radius_b[KERNEL_BATCH];
    float inverse_radius_a[KERNEL_BATCH], inverse_radius_b[KERNEL_BATCH];
    float locks_point[KERNEL_BATCH]; // 1 or 0; for a rail, the line
    float pull_speed[KERNEL_BATCH];  // the fastest that an error of position is removed

    // As the step began: from each centre to its anchor, between the anchors, and the angle.
    float first_arm_a[2][KERNEL_BATCH], first_arm_b[2][KERNEL_BATCH];
    float first_offset[2][KERNEL_BATCH], first_angle[KERNEL_BATCH];
    // The same as they were last measured.
    float arm_a[2][KERNEL_BATCH], arm_b[2][KERNEL_BATCH];
    float offset[2][KERNEL_BATCH], angle[KERNEL_BATCH];

    // Of the two locks, and then of the drive. A pin's locks are along x and y; a rail's are of its
    // line and of its angle.
    float impulse[3][KERNEL_BATCH];
    float applied_a[KERNEL_BATCH], applied_b[KERNEL_BATCH]; // the torques of this substep so far
    float total[2][KERNEL_BATCH];                           // of the linear impulses on `b`

    // The drive.
    float low[KERNEL_BATCH], high[KERNEL_BATCH];
    float motor_speed[KERNEL_BATCH], motor_most[KERNEL_BATCH];
    float motor_beats_spring[KERNEL_BATCH]; // 1 or 0: what the spring takes is on top of the most
    float rest[KERNEL_BATCH];
    float stiffness[KERNEL_BATCH], damping[KERNEL_BATCH]; // impulses, for each stretch and speed
    float spring[KERNEL_BATCH]; // the spring's part of the drive's impulse

    // For rails alone.
    float first_axis[2][KERNEL_BATCH], axis[2][KERNEL_BATCH];
    float applied[2][KERNEL_BATCH];
    float locks_angle[KERNEL_BATCH], follows_anchors[KERNEL_BATCH]; // 1 or 0

    bool has_drive; // in any lane
} JointBatch;

// The stages of substeps.h, for batches that are filled in. `solve` includes the warm start.
typedef struct JointKernels {
    ConstraintKernel *prepare, *solve, *relax;
    // One more pass after the last substep, for the bounces.
    ConstraintKernel *bounce;
} JointKernels;
