// Defines one build of the table in kernels.h. Only kernels.c and kernels_avx2.c include this.
#pragma once

#include "physics/sweep/kernels_speculation.h"
#include "physics/sweep/kernels_time_of_impact.h"

extern const SweepKernels sweep_kernels_portable, sweep_kernels_avx2;

const SweepKernels LANE_BUILD(sweep_kernels) = {
    .first_impacts = first_impacts,
    .speculate = speculate,
    .spoil_near = spoil_near,
};
