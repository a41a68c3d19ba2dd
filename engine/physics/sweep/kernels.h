// The loops of the sweep that work on a lane of pairs at a time.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/sweep/speculative_batch.h"

typedef struct FirstImpacts {
    size_t event_count;
    size_t pairs_left;
} FirstImpacts;

typedef struct SweepKernels {
    // Writes an impact for each pair of free bodies that have no track, and will meet as they fall.
    // It moves the pairs that are not such to the front, and leaves them to the caller. It reads on
    // to a multiple of KERNEL_BATCH, and may write one event more than it counts.
    FirstImpacts (*first_impacts)(const Step *step, Pair *pairs, size_t count, SweepEvent *events);

    // Fills a batch from the events of a bucket. It does not look at the bodies of those whose bit
    // in `barred` is set.
    void (*speculate)(const Step *step, Finder *finder, const EventQueue *queue,
                      const uint32_t *numbers, uint32_t count, uint64_t barred,
                      SpeculativeBatch *batch);
    // Spoils the bounces near a body whose path has changed other than by the batch, at the share
    // `from` of the step.
    void (*spoil_near)(const Finder *finder, SpeculativeBatch *batch, uint32_t body, float from);
} SweepKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const SweepKernels *sweep_kernels(bool wide);
