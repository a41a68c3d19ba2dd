// Gradient noise, after Perlin's "Improving noise" (2002).
#pragma once

#include <stdint.h>

// Smooth, from -1 to 1, with features about 1 apart. Each coordinate is within 1e15.
double noise_at(uint64_t seed, double x, double y, double z);
