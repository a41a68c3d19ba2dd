// The loops of the broad phase that work on a lane of bodies at a time.
// base/simd/dispatch.h tells how they are built.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/broadphase/grid.h"

// The usual bodies reach less than Binning.usual_reach, and at least one part in so many of it.
enum { USUAL_SPREAD = 6 };

// What binning the bodies in the grid needs. The arrays go by body index.
typedef struct Binning {
    const Body *bodies;
    Quad *chords;
    float *x, *y; // the middles of the chords again, to be loaded a lane at a time
    float *radius;
    uint32_t *cells;
    double dt;
    Vec2 origin; // the grid's
    Vec2 fall;   // what gravity adds to a displacement
    double sag;  // of a path under gravity
    float usual_reach;
} Binning;

typedef struct BroadphaseKernels {
    // Writes the chords and radii of the usual bodies, and raises `most_reach` to their reach. It
    // lists the rest, and returns how many they are. For this and `locate`, `first` is a multiple
    // of KERNEL_BATCH.
    uint32_t (*measure)(const Binning *binning, uint32_t first, uint32_t end, float *most_reach,
                        uint32_t *outliers);
    // Gives the usual bodies their cells within a level.
    void (*locate)(const Binning *binning, const GridLevel *level, uint32_t first, uint32_t end);
    // Copies chords, radii and cells to the slots from `first` to `end`, given Grid.body.
    void (*fill)(const Grid *grid, const Binning *binning, uint32_t first, uint32_t end);

    // The first slot from `first` whose path may leave Step.clear, or at least `end`.
    uint32_t (*next_outside)(const Grid *grid, uint32_t first, uint32_t end);
    // As grid_join and grid_search.
    uint32_t (*join)(Finder *finder, uint32_t first, uint32_t end);
    bool (*search)(Finder *finder, uint32_t body, uint32_t skip, float from);
} BroadphaseKernels;

// The fastest that this CPU runs, or the portable ones unless `wide`.
const BroadphaseKernels *broadphase_kernels(bool wide);
