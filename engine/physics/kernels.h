// The loops that work on a lane of numbers at a time. kernels_*.h hold them, and are compiled once
// for each instruction set. Every set gives the same bits.
#pragma once

#include "physics/integrate/advance.h"
#include "physics/sweep/speculation.h"
#include "physics/world/world.h"

// Arrays are laid out and padded for this many lanes, whatever the processor has.
enum { KERNEL_BATCH = 8 };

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

typedef struct PointMass {
    float x, y, mass;
} PointMass;

// Points that are pulled, in arrays padded to KERNEL_BATCH.
typedef struct Pulled {
    const float *x, *y;
    float *ax, *ay;
    uint32_t count;
} Pulled;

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

typedef struct Predicted {
    size_t events, pairs;
} Predicted;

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

struct Kernels {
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
    // Moves bodies to the ends of their paths, up to the first that needs more than that, and
    // returns its index.
    uint32_t (*coast)(const Step *step, Box room, uint32_t first, uint32_t end, Totals *totals);

    // Sums mass * d / (d^2 + softening)^(3/2) over the sources.
    void (*attract)(const Pulled *pulled, const PointMass *sources, size_t count, float softening);
};

extern const Kernels kernels_portable, kernels_avx2;
// The fastest that this processor runs.
const Kernels *kernels_widest(void);
