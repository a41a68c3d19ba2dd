// The portable build of the kernels, and the choice between the builds.
#include "physics/sweep/kernels_table.h"

const SweepKernels *sweep_kernels(bool wide) {
    return LANE_CHOOSE(sweep_kernels, wide);
}
