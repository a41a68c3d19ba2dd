// The portable build of the kernels, and the choice between the builds.
#include "physics/integrate/kernels_table.h"

const IntegrateKernels *integrate_kernels(bool wide) {
    return LANE_CHOOSE(integrate_kernels, wide);
}
