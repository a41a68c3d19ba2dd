// Constraints sorted by graph colouring into batches for the kernels. No two constraints of a
// colour share a dynamic body, so SIMD lanes and threads can solve them at once.
#pragma once

#include "base/simd/dispatch.h"
#include "physics/solver/solver_body.h"

enum { BODY_FLOATS = sizeof(SolverBody) / sizeof(float) };

// The solver bodies and the record in each slot of the batches, as offsets in floats.
typedef struct BatchSlots {
    uint32_t *a, *b, *record;
} BatchSlots;

static inline BatchSlots slots_after(BatchSlots slots, size_t count) {
    return (BatchSlots){.a = slots.a + count, .b = slots.b + count, .record = slots.record + count};
}

// What all the batches of a graph share.
typedef struct ConstraintSystem {
    SolverBody *bodies;
    const Displacement *displacements;
    const SolverPose *poses;
    const SolverMaterial *materials;
    void *records; // one for each constraint, and a spare for the unused slots
    float h, inverse_h;
    // A soft constraint removes an error at `bias_rate` times its size, less `softness` times its
    // impulse.
    float bias_rate, softness;
    float over_relaxation; // what each correction of a manifold is multiplied by
} ConstraintSystem;

// `batches` are of the type that goes with the kernel.
typedef void ConstraintKernel(const BatchSlots *slots, void *batches, uint32_t count,
                              const ConstraintSystem *system);

typedef struct ConstraintGraph {
    ConstraintSystem system;
    BatchSlots slots;
    char *batches;
    size_t batch_size;
    uint32_t *colour_starts; // each colour's first batch, and then the end of the last
    uint32_t colour_count;
} ConstraintGraph;

static inline uint32_t graph_batch_count(const ConstraintGraph *graph) {
    return graph->colour_count > 0 ? graph->colour_starts[graph->colour_count] : 0;
}

// Runs a kernel over the batches, a colour at a time. The result is the same on any number of
// threads.
void graph_run(const ConstraintGraph *graph, ConstraintKernel *kernel, Jobs *jobs);
