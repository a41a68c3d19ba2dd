// The loops of integration that work on a lane of bodies at a time.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/integrate/advance.h"

typedef struct PointMass {
    float x, y, mass;
} PointMass;

// Points that are pulled, in arrays padded to KERNEL_BATCH.
typedef struct Pulled {
    const float *x, *y;
    float *ax, *ay;
    uint32_t count;
} Pulled;

typedef struct IntegrateKernels {
    // Moves bodies to the ends of their paths, up to the first that needs more than that, and
    // returns its index.
    uint32_t (*coast)(const Step *step, Box room, uint32_t first, uint32_t end,
                      AdvanceTotals *totals);

    // Sums mass * d / (d^2 + softening)^(3/2) over the sources.
    void (*attract)(const Pulled *pulled, const PointMass *sources, size_t count, float softening);
} IntegrateKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const IntegrateKernels *integrate_kernels(bool wide);
