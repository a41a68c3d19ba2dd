// The loops of the solver that work on a lane of contacts at a time, and their data.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "physics/solver/rigid/joint_constraint.h"
#include "physics/solver/rigid/manifold_constraint.h"
#include "physics/step/step.h"

// The kernels read and write neighbouring fields together, so their order matters.
struct PairContact {
    uint32_t a, b; // body indices; a < b
    float nx, ny;  // towards `a`
    float gap;
    float normal, tangent; // the warm start, as in WarmStart
    float total;           // of its normal impulses, once it is solved
};

// Contacts of which no two share a solver body.
typedef struct ContactBatch {
    _Alignas(64) float nx[KERNEL_BATCH];
    float ny[KERNEL_BATCH];
    float share_a[KERNEL_BATCH], share_b[KERNEL_BATCH]; // negated for a side that cannot turn
    float normal[KERNEL_BATCH], gap[KERNEL_BATCH];      // the impulses are those of one substep

    // Of the rest, `solve` reads only the last, and so fewer cache lines.
    float tangent[KERNEL_BATCH], friction[KERNEL_BATCH];
    float first_gap[KERNEL_BATCH], total[KERNEL_BATCH]; // of `normal`, over the substeps
    float push_speed[KERNEL_BATCH];
} ContactBatch;

// The most that one call takes: as many as a mask has bits.
enum { NARROW_PHASE_PAIRS = 64, DRIVE_BODIES = 64 };

// A run of neighbours as they are now. Each mask has a bit for each pair.
typedef struct NarrowPhaseRun {
    float nx[NARROW_PHASE_PAIRS], ny[NARROW_PHASE_PAIRS], gap[NARROW_PHASE_PAIRS];
    double speed[NARROW_PHASE_PAIRS]; // of approach
    uint64_t quick;                   // it might bounce, if it had no warm start
    uint64_t near;                    // it may come within the margin
    uint64_t apart;                   // it does not overlap
    // It is too fast or too close for these numbers to hold, or is not of two bodies that were in
    // the solver already.
    uint64_t unusual;
} NarrowPhaseRun;

typedef struct SolverKernels {
    // Measures from 1 to NARROW_PHASE_PAIRS pairs. It reads on to a multiple of KERNEL_BATCH.
    void (*narrow_phase)(const Step *step, const Pair *pairs, uint32_t count, NarrowPhaseRun *run);

    // The stages of substeps.h. Friction acts in `relax`. `relax_and_finish` also writes the warm
    // starts and totals to the pairs, and SolverBody.pushed.
    ConstraintKernel *prepare, *solve, *relax, *relax_and_finish;

    ManifoldKernels manifolds;
    JointKernels pins, rails;

    // Takes from 1 to DRIVE_BODIES dynamic bodies. Each that was pushed, or has BODY_DRIVEN, gets
    // that flag and the path that ends where the solver left it, and as fast. It writes how far
    // each now ends from where it was going, on to a multiple of KERNEL_BATCH, and returns the bits
    // of those for which that is more than half the margin.
    uint64_t (*drive)(const Step *step, const uint32_t *indices, const SolverBody *solved,
                      const Displacement *displacements, uint32_t count, double *deviations);
} SolverKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const SolverKernels *solver_kernels(bool wide);
