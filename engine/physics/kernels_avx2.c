#include "physics/kernels_grid.h"
#include "physics/kernels_motion.h"

const Kernels kernels_avx2 = {fill, join, search, push, relax, attract};
