// Numbers objects from 1, by address. Zero is an empty numbering.
//
// The steps of a reload meet the items of a list in the order that they were numbered. So a look-up
// first tries the number after the last one found, which spares the hash table's cache misses.
#pragma once

#include "base/buffer.h"
#include "script/vm/pointer_map.h"

#include <stdlib.h>

typedef struct Numbering {
    PointerMap numbers;
    ARRAY(const void *) addresses; // by number - 1
    uint32_t last_found;
} Numbering;

// The number of an address, or 0 if it has none or is NULL.
static inline uint32_t numbering_find(Numbering *numbering, const void *address) {
    if (!address) return 0;
    uint32_t last = numbering->last_found;
    if (last < numbering->addresses.count && numbering->addresses.items[last] == address)
        return ++numbering->last_found;

    uint32_t number = (uint32_t)pointer_map_get(&numbering->numbers, address);
    if (number) numbering->last_found = number;
    return number;
}

// The number of an address, which is given the next if it has none.
static inline uint32_t numbering_add(Numbering *numbering, const void *address) {
    size_t *number = pointer_map_at(&numbering->numbers, address);
    if (!*number) {
        *ARRAY_PUSH(numbering->addresses) = address;
        *number = numbering->addresses.count;
    }
    return (uint32_t)*number;
}

// Empties it, and keeps its memory.
static inline void numbering_clear(Numbering *numbering) {
    pointer_map_clear(&numbering->numbers);
    numbering->addresses.count = 0;
}

static inline void numbering_free(Numbering *numbering) {
    pointer_map_free(&numbering->numbers);
    free((void *)numbering->addresses.items);
}
