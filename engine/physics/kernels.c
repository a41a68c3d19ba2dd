#include "physics/kernels.h"

const Kernels kernels_portable = {4};

const Kernels *kernels_widest(void) {
    return &kernels_portable;
}
