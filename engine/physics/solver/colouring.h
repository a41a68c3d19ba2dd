// Graph colouring: sorts constraints into the colours and the batch slots of a ConstraintGraph.
#pragma once

#include "physics/solver/solver_state.h"

// Fills Solver.graph, but for its system. It adds the fixed solver bodies that the pairs need.
void colouring_sort_pairs(Solver *solver);

// The same for other constraints, whose records each begin with two solver indices. The unused
// slots name the record after the last, and a fixed solver body that this adds.
void colouring_sort_records(Solver *solver, ConstraintGraph *graph, const void *records,
                            size_t count, size_t record_size, size_t batch_size);
