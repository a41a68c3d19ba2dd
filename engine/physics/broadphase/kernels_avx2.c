// The AVX2 build of the kernels.
#include "physics/broadphase/kernels_table.h"
