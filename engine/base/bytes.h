// Integers as files hold them: in `size` bytes, at most 8, the least significant first.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void bytes_store(void *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)(value >> (8 * i));
}

static inline uint64_t bytes_load(const void *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)((const uint8_t *)bytes)[i] << (8 * i);
    return value;
}
