// The loops of the broad phase that work on a lane of bodies at a time.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/broadphase/grid.h"

// What binning the bodies in the grid needs. The arrays go by index.
typedef struct Binning {
    const Body *bodies;
    Quad *chords;
    float *x, *y, *radius;
    uint32_t *cells;
    double dt;
    Vec2 origin, fall; // the grid's, and what gravity adds to a displacement
    double sag;        // of a path under gravity
    float usual_reach;
} Binning;

typedef struct BroadphaseKernels {
    // Writes the paths of the bodies that fall freely and reach from a sixth of the usual to all
    // of it, and raises `most` to their reach. It lists the rest, and returns how many they are.
    // For this and `locate`, `first` is a multiple of KERNEL_BATCH.
    uint32_t (*trace)(const Binning *binning, uint32_t first, uint32_t end, float *most,
                      uint32_t *oddities);
    // Gives the bodies that `trace` wrote their cells within a level.
    void (*locate)(const Binning *binning, const GridLevel *level, uint32_t first, uint32_t end);
    // Copies paths to the slots from `first` to `end`, given Grid.body.
    void (*fill)(const Grid *grid, const Binning *binning, uint32_t first, uint32_t end);
    // The first slot from `first` that is not in the clear, or at least `end`.
    uint32_t (*next_outside)(const Grid *grid, uint32_t first, uint32_t end);
    uint32_t (*join)(Finder *finder, uint32_t first, uint32_t end);
    bool (*search)(Finder *finder, uint32_t body, uint32_t skip, float from);
} BroadphaseKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const BroadphaseKernels *broadphase_kernels(bool wide);
