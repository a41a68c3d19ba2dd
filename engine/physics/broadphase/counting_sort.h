// What the counting sorts share. Each first gives an item its rank among those of its key; its
// place is then starts[key] + rank.
//
// Ranks are counted in a pass of their own, since a store whose address waits for a count holds up
// the loads after it.
#pragma once

#include <stdint.h>

// Turns the number of items that have each key into the place of the first of them.
static inline void counts_to_starts(uint32_t *starts, uint32_t key_count) {
    uint32_t total = 0;
#pragma GCC unroll 4
    for (uint32_t key = 0; key < key_count; key++) {
        uint32_t count = starts[key];
        starts[key] = total;
        total += count;
    }
}
