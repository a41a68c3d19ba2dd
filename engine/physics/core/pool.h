// A growing array in the heap whose items keep their index, and are reused once freed. Each item
// begins with a PoolSlot. Zero is an empty pool.
#pragma once

#include "base/heap.h"

enum { NO_INDEX = 0x7FFFFFFF };

typedef struct PoolSlot {
    uint64_t serial;
    uint32_t generation; // odd while in use
    uint32_t next_free;
} PoolSlot;

typedef struct Pool {
    void *items;
    uint32_t count;      // in use
    uint32_t limit;      // ever used
    uint32_t capacity;   // allocated
    uint32_t first_free; // meaningful while count < limit
} Pool;

// The index of an item that is zero but for its generation, or NO_INDEX without memory.
uint32_t pool_take(Pool *pool, Heap *heap, size_t item_size);
void pool_release(Pool *pool, uint32_t index, size_t item_size);
// The generation of the item in use at `index`, or 0.
uint32_t pool_generation(const Pool *pool, uint32_t index, size_t item_size);

// Gives a plain array in the heap room for `wanted` items, and shrinks one that is far too large.
// Returns the array, or NULL, with nothing changed, if the heap refuses.
void *pool_fit_array(Heap *heap, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

static inline bool slot_in_use(const PoolSlot *slot) {
    return slot->generation & 1;
}
