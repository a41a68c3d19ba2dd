// Defines one build of the table in kernels.h. Only kernels.c and kernels_avx2.c include this.
#pragma once

#include "physics/integrate/kernels_attraction.h"
#include "physics/integrate/kernels_paths.h"

extern const IntegrateKernels integrate_kernels_portable, integrate_kernels_avx2;

const IntegrateKernels LANE_BUILD(integrate_kernels) = {
    .coast = coast,
    .attract = attract,
};
