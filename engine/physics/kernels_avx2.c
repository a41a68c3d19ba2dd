#include "physics/broadphase/kernels_grid.h"
#include "physics/broadphase/kernels_join.h"
#include "physics/integrate/kernels_paths.h"
#include "physics/solver/kernels_motion.h"
#include "physics/solver/kernels_pairs.h"
#include "physics/sweep/kernels_speculation.h"

const Kernels kernels_avx2 = {trace,     locate,   fill,    next_outside, join,   search,
                              speculate, spoil,    predict, narrow_phase, load,   push,
                              relax,     conclude, drive,   coast,        attract};
