// The loops of the solver that work on a lane of contacts at a time, and their data.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/step/step.h"

// A body as the solver sees it. `rim` is its spin times its radius.
typedef struct SolverBody {
    float vx, vy, rim;
    float pushed; // once it is solved, how many contacts moved it
} SolverBody;

// Of a node, since the start of the step. It is kept apart so that more nodes fit in the cache.
typedef struct Displacement {
    float dx, dy;
} Displacement;

// Of a node. A pair's friction is the product of two grips.
typedef struct Material {
    float inverse_mass, grip, push_speed;
    float turns; // 1, or -1 if it cannot
} Material;

typedef struct PairContact {
    uint32_t a, b; // bodies; a < b
    float nx, ny;  // towards `a`
    float gap;
    float normal, tangent; // the load, as in world.h
    float total;           // of its normal impulses, once it is solved
} PairContact;

enum {
    NODE_FLOATS = sizeof(SolverBody) / sizeof(float),
    PAIR_FLOATS = sizeof(PairContact) / sizeof(float)
};

// The nodes and the pair of each lane of the batches, counted in floats from the first.
typedef struct BatchSlots {
    uint32_t *a, *b, *pair;
} BatchSlots;

static inline BatchSlots slots_after(BatchSlots slots, size_t count) {
    return (BatchSlots){slots.a + count, slots.b + count, slots.pair + count};
}

// Contacts of which no two share a node. Impulses are changes in relative velocity, and a share is
// the part of one that goes to a side.
typedef struct ContactBatch {
    _Alignas(64) float nx[KERNEL_BATCH];
    float ny[KERNEL_BATCH];
    float share_a[KERNEL_BATCH], share_b[KERNEL_BATCH]; // negated for a side that cannot turn
    float normal[KERNEL_BATCH], gap[KERNEL_BATCH];      // the impulses are those of one substep

    // Of the rest, pushing reads only the last, and so fewer cache lines.
    float tangent[KERNEL_BATCH], friction[KERNEL_BATCH];
    float first_gap[KERNEL_BATCH], total[KERNEL_BATCH]; // of `normal`, over the substeps
    float push_speed[KERNEL_BATCH];
} ContactBatch;

typedef struct ContactSystem {
    SolverBody *nodes;
    const Displacement *motions;
    const Material *materials;
    PairContact *pairs;
    float h, inverse_h; // a substep
    // Each contact is a damped spring: it opens an overlap at this rate a second, less `leak` times
    // its impulse.
    float rate, leak;
} ContactSystem;

typedef void SolverKernel(const BatchSlots *slots, ContactBatch *batches, uint32_t count,
                          const ContactSystem *system);

enum { NARROW_PHASE_PAIRS = 64 };

// A run of neighbours as they are now. `speed` is that of approach.
typedef struct NarrowPhaseRun {
    float nx[NARROW_PHASE_PAIRS], ny[NARROW_PHASE_PAIRS], gap[NARROW_PHASE_PAIRS];
    double speed[NARROW_PHASE_PAIRS];
    uint64_t quick; // a bit for each whose rebound might live, were it to bear nothing
    uint64_t near;  // a bit for each that may come within the margin
    uint64_t apart; // for each that does not overlap
    // For each that is too fast or too close for these numbers to hold, or is not of two bodies
    // that have long been in the solver.
    uint64_t odd;
} NarrowPhaseRun;

typedef struct SolverKernels {
    // Measures from 1 to NARROW_PHASE_PAIRS pairs. It reads on to a multiple of KERNEL_BATCH.
    void (*narrow_phase)(const Step *step, const Pair *pairs, uint32_t count, NarrowPhaseRun *run);

    // `load` fills batches, given their nodes and pairs, and adds the first warm start to the
    // nodes. Before a substep moves them, `push` stops approach and opens overlaps. After it,
    // `relax` takes back the speed that opening them gave, and adds friction. `conclude` is the
    // last substep's `relax`, which also writes the loads and totals to the pairs, and
    // SolverBody.pushed.
    SolverKernel *load, *push, *relax, *conclude;

    // Gives each of up to 64 members that was pushed, or has BODY_DRIVEN, that flag and the path
    // that ends where the solver left it, and as fast. Returns the bits of those that it has sent
    // more than half the margin from where they were going, and writes how far, on to a multiple of
    // KERNEL_BATCH.
    uint64_t (*drive)(const Step *step, const uint32_t *members, const SolverBody *nodes,
                      const Displacement *motions, uint32_t count, double *errors);
} SolverKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const SolverKernels *solver_kernels(bool wide);
