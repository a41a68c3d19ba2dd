#include "physics/kernels_foresight.h"
#include "physics/kernels_grid.h"
#include "physics/kernels_join.h"
#include "physics/kernels_motion.h"
#include "physics/kernels_pairs.h"
#include "physics/kernels_paths.h"

const Kernels kernels_avx2 = {trace,   locate,   fill,    next_outside, join,   search,
                              foresee, spoil,    predict, gauge,        load,   push,
                              relax,   conclude, drive,   coast,        attract};
