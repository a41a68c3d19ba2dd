// The AVX2 build of the kernels.
#include "physics/solver/kernels_table.h"
