// The AVX2 build of the kernels.
#include "physics/sweep/kernels_table.h"
