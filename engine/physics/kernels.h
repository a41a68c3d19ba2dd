// The loops that work on a lane of numbers at a time. kernels_*.h hold them, and are compiled once
// for each instruction set. Every set gives the same bits.
#pragma once

#include "physics/grid.h"

// Arrays are laid out and padded for this many lanes, whatever the processor has.
enum { KERNEL_BATCH = 8 };

// A body as the solver sees it. `rim` is its spin times its radius.
typedef struct Node {
    float vx, vy, rim, unused;
    float dx, dy, more_unused[2]; // since the start of the step
} Node;

enum { NODE_FLOATS = sizeof(Node) / sizeof(float) };

// Contacts of which no two share a node. Impulses are changes in relative velocity, and a share is
// the part of one that goes to a side.
typedef struct ContactBatch {
    uint32_t a[KERNEL_BATCH], b[KERNEL_BATCH]; // in floats from the first node
    float nx[KERNEL_BATCH], ny[KERNEL_BATCH];  // towards `a`
    float first_gap[KERNEL_BATCH], gap[KERNEL_BATCH];
    float share_a[KERNEL_BATCH], share_b[KERNEL_BATCH];
    float turn_a[KERNEL_BATCH], turn_b[KERNEL_BATCH]; // the shares that go to the rims
    float friction[KERNEL_BATCH], push_speed[KERNEL_BATCH];
    float normal[KERNEL_BATCH], tangent[KERNEL_BATCH]; // the impulses of one substep
    float total[KERNEL_BATCH];                         // of `normal`, over the substeps
} ContactBatch;

// A damped spring, in the form that a substep needs.
typedef struct Softness {
    float inverse_h;
    float rate; // of opening an overlap, per second
    float leak; // how much speed of opening each unit of impulse takes away
} Softness;

typedef struct PointMass {
    float x, y, mass;
} PointMass;

// Points that are pulled, in arrays padded to KERNEL_BATCH.
typedef struct Pulled {
    const float *x, *y;
    float *ax, *ay;
    uint32_t count;
} Pulled;

struct Kernels {
    // Copies items to the slots from `first` to `end`, given Grid.body.
    void (*fill)(Grid *grid, uint32_t first, uint32_t end);
    uint32_t (*join)(Finder *finder, uint32_t first, uint32_t end);
    bool (*search)(Finder *finder, uint32_t body, uint32_t skip, float from);

    // Before a substep moves the nodes, `push` stops approach and opens overlaps. After it, `relax`
    // takes back the speed that opening them gave.
    void (*push)(ContactBatch *batches, uint32_t count, Node *nodes, Softness softness);
    void (*relax)(ContactBatch *batches, uint32_t count, Node *nodes, Softness softness);

    // Sums mass * d / (d^2 + softening)^(3/2) over the sources.
    void (*attract)(const Pulled *pulled, const PointMass *sources, size_t count, float softening);
};

extern const Kernels kernels_portable, kernels_avx2;
// The fastest that this processor runs.
const Kernels *kernels_widest(void);
