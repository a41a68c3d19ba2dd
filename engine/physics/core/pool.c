// A pool's free items form a list through their slots, and the last one freed is the first reused.
#include "physics/core/pool.h"

#include <string.h>

static PoolSlot *slot_at(const Pool *pool, uint32_t index, size_t item_size) {
    return (PoolSlot *)((char *)pool->items + index * item_size);
}

void *pool_fit_array(Heap *heap, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    bool fits = items && wanted <= *capacity;
    size_t roomy = wanted + wanted / 4 + 8;
    bool is_far_too_large = *capacity / 4 > roomy;
    if (fits && !is_far_too_large) return items;
    if (roomy > NO_INDEX / item_size) return NULL;

    // An array that cannot be shrunk is still good.
    void *moved = heap_resize(heap, items, *capacity * item_size, roomy * item_size);
    if (!moved) return fits ? items : NULL;
    *capacity = (uint32_t)roomy;
    return moved;
}

uint32_t pool_take(Pool *pool, Heap *heap, size_t item_size) {
    uint32_t index = pool->first_free;
    uint32_t generation = 1;
    if (pool->count < pool->limit) {
        const PoolSlot *freed = slot_at(pool, index, item_size);
        pool->first_free = freed->next_free;
        generation = freed->generation + 1;
    } else {
        void *items =
            pool_fit_array(heap, pool->items, &pool->capacity, pool->limit + 1, item_size);
        if (!items) return NO_INDEX;
        pool->items = items;
        index = pool->limit++;
    }

    pool->count++;
    PoolSlot *slot = memset(slot_at(pool, index, item_size), 0, item_size);
    slot->generation = generation;
    return index;
}

void pool_release(Pool *pool, uint32_t index, size_t item_size) {
    PoolSlot *slot = slot_at(pool, index, item_size);
    slot->generation++;
    slot->next_free = pool->first_free;
    pool->first_free = index;
    pool->count--;
}

uint32_t pool_generation(const Pool *pool, uint32_t index, size_t item_size) {
    if (index >= pool->limit) return 0;
    const PoolSlot *slot = slot_at(pool, index, item_size);
    return slot_in_use(slot) ? slot->generation : 0;
}
