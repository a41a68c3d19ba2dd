// Graph colouring: sorts the pair contacts into colours, within which no two share a dynamic body,
// so that SIMD lanes and threads can solve them at once.
#pragma once

#include "physics/solver/solver_state.h"

// Fills Solver.graph, giving each pair a batch slot. It adds the fixed solver bodies that the pairs
// need.
void colouring_build_graph(Solver *solver);
