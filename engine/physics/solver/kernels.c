// The portable build of the kernels, and the choice between the builds.
#include "physics/solver/kernels_table.h"

const SolverKernels *solver_kernels(bool wide) {
    return LANE_CHOOSE(solver_kernels, wide);
}
