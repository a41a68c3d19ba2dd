// A 64-bit hash of a sequence of values. Zero is a fresh Hasher, and `value` is the result.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Hasher {
    uint64_t value;
} Hasher;

uint64_t hash_of(const void *data, size_t size);

void hash_bytes(Hasher *hasher, const void *data, size_t size);
void hash_integer(Hasher *hasher, uint64_t value);
// All NaNs hash alike, since their bits differ between CPUs.
void hash_number(Hasher *hasher, double value);

static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    Hasher hasher = {first};
    hash_integer(&hasher, second);
    return hasher.value;
}
