// Rabin and Karp's search: a hash of the bytes under a sliding window, compared before they are.
// Windows has no memmem, and that of macOS takes the product of the sizes.
#include "base/os/search.h"

#include <stdint.h>
#include <string.h>

// The hash reads the window as a number in this base, modulo a prime.
static const uint64_t BASE = 16777619, PRIME = 2147483647;

const char *search_bytes(const char *text, size_t text_size, const char *wanted, size_t size) {
    if (size > text_size) return NULL;

    uint64_t goal = 0, window = 0;
    uint64_t weight = 1; // of the byte that has just left the window
    for (size_t i = 0; i < size; i++) {
        goal = (goal * BASE + (uint8_t)wanted[i]) % PRIME;
        window = (window * BASE + (uint8_t)text[i]) % PRIME;
        weight = weight * BASE % PRIME;
    }

    for (size_t at = 0;; at++) {
        if (window == goal && memcmp(text + at, wanted, size) == 0) return text + at;
        if (at + size == text_size) return NULL;
        uint64_t leaving = (PRIME - weight) * (uint8_t)text[at];
        window = (window * BASE + (uint8_t)text[at + size] + leaving) % PRIME;
    }
}
