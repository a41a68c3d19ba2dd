// The loops that work on a lane of numbers at a time, compiled once for each instruction set.
#pragma once

typedef struct Kernels {
    int width;
} Kernels;

extern const Kernels kernels_portable;
const Kernels *kernels_widest(void);
