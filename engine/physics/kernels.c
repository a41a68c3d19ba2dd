#include "physics/broadphase/kernels_grid.h"
#include "physics/broadphase/kernels_join.h"
#include "physics/integrate/kernels_paths.h"
#include "physics/solver/kernels_motion.h"
#include "physics/solver/kernels_pairs.h"
#include "physics/sweep/kernels_speculation.h"

const Kernels kernels_portable = {trace,     locate,   fill,    next_outside, join,   search,
                                  speculate, spoil,    predict, narrow_phase, load,   push,
                                  relax,     conclude, drive,   coast,        attract};

const Kernels *kernels_widest(void) {
#ifdef ORRERY_HAVE_AVX2
    if (__builtin_cpu_supports("avx2")) return &kernels_avx2;
#endif
    return &kernels_portable;
}
