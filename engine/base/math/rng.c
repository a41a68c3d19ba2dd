// The generator and its seeding follow the reference code at prng.di.unimi.it.
#include "base/math/rng.h"

static uint64_t rotate_left(uint64_t x, int bits) {
    return (x << bits) | (x >> (64 - bits));
}

// SplitMix64 spreads the seed, so that nearby seeds give unrelated sequences.
Rng rng_seeded(uint64_t seed) {
    Rng rng;
    for (int i = 0; i < 4; i++) {
        seed += 0x9E3779B97F4A7C15U;
        uint64_t z = (seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9U;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
        rng.state[i] = z ^ (z >> 31);
    }
    return rng;
}

uint64_t rng_next(Rng *rng) {
    uint64_t *s = rng->state;
    uint64_t result = rotate_left(s[1] * 5, 7) * 9;

    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

// The top 53 bits fill a double exactly.
double rng_unit(Rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

double rng_range(Rng *rng, double low, double high) {
    return low + (high - low) * rng_unit(rng);
}

// Rejection sampling: draw just enough bits to cover the span, until they fall within it.
int64_t rng_integer(Rng *rng, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t mask = UINT64_MAX >> __builtin_clzll(span | 1);

    uint64_t offset = rng_next(rng) & mask;
    while (offset > span) offset = rng_next(rng) & mask;
    return (int64_t)((uint64_t)low + offset);
}
