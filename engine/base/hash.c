// XXH3, chained: each value is hashed together with the result so far.
#include "base/hash.h"

#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_of(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

void hash_bytes(Hasher *hasher, const void *data, size_t size) {
    hasher->value = XXH3_64bits_withSeed(data, size, hasher->value);
}

void hash_integer(Hasher *hasher, uint64_t value) {
    uint64_t words[2] = {hasher->value, value};
    hasher->value = XXH3_64bits(words, sizeof words);
}

void hash_number(Hasher *hasher, double value) {
    uint64_t bits = UINT64_MAX;
    if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
    hash_integer(hasher, bits);
}
