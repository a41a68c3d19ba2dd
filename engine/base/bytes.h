// Integers as files hold them: in `size` bytes, at most 8. They are little-endian, the least
// significant byte first, unless the name says otherwise.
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

static inline uint64_t bytes_load_big_endian(const void *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | ((const uint8_t *)bytes)[i];
    return value;
}
