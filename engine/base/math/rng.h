// xoshiro256**, by Blackman and Vigna. The state is plain data: copy it to repeat a sequence.
#pragma once

#include <stdint.h>

typedef struct Rng {
    uint64_t state[4];
} Rng;

Rng rng_seeded(uint64_t seed);
uint64_t rng_next(Rng *rng);
// Uniform in [0, 1).
double rng_unit(Rng *rng);
// Uniform in [low, high).
double rng_range(Rng *rng, double low, double high);
// Uniform in [low, high], without bias; low <= high.
int64_t rng_integer(Rng *rng, int64_t low, int64_t high);
