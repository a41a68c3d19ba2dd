// The loops of the sweep that work on a lane of pairs at a time.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/sweep/speculation.h"

typedef struct Predicted {
    size_t events, pairs;
} Predicted;

typedef struct SweepKernels {
    // Fills a SpeculativeBatch from the events of a bucket. It does not look at the bodies of those
    // whose bit in `barred` is set.
    void (*speculate)(const Step *step, Finder *finder, const EventQueue *queue,
                      const uint32_t *numbers, uint32_t count, uint64_t barred,
                      SpeculativeBatch *batch);
    // Call for each body that is turned, but not as foreseen.
    void (*spoil)(const Finder *finder, SpeculativeBatch *batch, uint32_t body, float from);

    // Writes an impact for each pair of bodies that have no track, and will meet as they fall. The
    // pairs that need more thought are moved to the front. It reads on to a multiple of
    // KERNEL_BATCH, and may write one impact more than it counts.
    Predicted (*predict)(const Step *step, Pair *pairs, size_t count, SweepEvent *events);
} SweepKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const SweepKernels *sweep_kernels(bool wide);
