// The AVX2 build of the kernels.
#include "physics/integrate/kernels_table.h"
