#include "physics/kernels_grid.h"
#include "physics/kernels_motion.h"

const Kernels kernels_avx2 = {measure, fill, next_outside, join,  search,
                              load,    push, relax,        store, attract};
