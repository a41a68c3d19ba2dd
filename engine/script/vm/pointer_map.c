// Open addressing with linear probing. The capacity is a power of two, and at most half is used.
#include "script/vm/pointer_map.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

static PointerEntry *find(const PointerMap *map, const void *key) {
    // Neighbours in the heap stay neighbours here, since a walk tends to meet them together.
    // Only the 1 KB page is scattered, by Fibonacci hashing; the 16-byte block is added to that.
    uint64_t address = (uintptr_t)key;
    uint64_t page_hash = ((address >> 10) * UINT64_C(0x9E3779B97F4A7C15)) >> 32;

    size_t mask = map->capacity - 1;
    size_t at = (size_t)(page_hash + (address >> 4)) & mask;
    while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & mask;
    return &map->entries[at];
}

static void grow(PointerMap *map) {
    PointerMap grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 4 : 256};
    grown.entries = memory_zeroed(grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key) *find(&grown, map->entries[i].key) = map->entries[i];

    free(map->entries);
    *map = grown;
}

void pointer_map_free(PointerMap *map) {
    free(map->entries);
    *map = (PointerMap){0};
}

void pointer_map_clear(PointerMap *map) {
    if (map->count == 0) return;
    if (map->count < map->capacity / 16) {
        pointer_map_free(map);
        return;
    }

    memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

size_t pointer_map_get(const PointerMap *map, const void *key) {
    return map->count ? find(map, key)->value : 0;
}

size_t *pointer_map_at(PointerMap *map, const void *key) {
    if (map->count >= map->capacity / 2) grow(map);
    PointerEntry *entry = find(map, key);
    if (!entry->key) map->count++;
    entry->key = key;
    return &entry->value;
}
