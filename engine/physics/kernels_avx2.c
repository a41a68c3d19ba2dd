#include "physics/kernels_grid.h"
#include "physics/kernels_motion.h"
#include "physics/kernels_pairs.h"

const Kernels kernels_avx2 = {measure, fill, next_outside, join,  search,   search_both,
                              gauge,   load, push,         relax, conclude, attract};
