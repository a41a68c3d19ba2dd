// Defines one build of the table in kernels.h. Only kernels.c and kernels_avx2.c include this.
#pragma once

#include "physics/broadphase/kernels_binning.h"
#include "physics/broadphase/kernels_join.h"
#include "physics/broadphase/kernels_search.h"

extern const BroadphaseKernels broadphase_kernels_portable, broadphase_kernels_avx2;

const BroadphaseKernels LANE_BUILD(broadphase_kernels) = {
    .measure = measure,
    .locate = locate,
    .fill = fill,
    .next_outside = next_outside,
    .join = join,
    .search = search,
};
