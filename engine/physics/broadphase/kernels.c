// The portable build of the kernels, and the choice between the builds.
#include "physics/broadphase/kernels_table.h"

const BroadphaseKernels *broadphase_kernels(bool wide) {
    return LANE_CHOOSE(broadphase_kernels, wide);
}
