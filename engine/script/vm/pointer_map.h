// A map from addresses to positive numbers, outside the heap. Zero is an empty map.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct PointerEntry {
    const void *key;
    size_t value;
} PointerEntry;

typedef struct PointerMap {
    PointerEntry *entries;
    size_t count, capacity;
} PointerMap;

// Leaves an empty map.
void pointer_map_free(PointerMap *map);
// The same, but it keeps memory that was well used: fresh pages cost more than filling them does.
void pointer_map_clear(PointerMap *map);
// 0 if absent.
size_t pointer_map_get(const PointerMap *map, const void *key);
// The value of a key that is not NULL, added as 0 if absent. Valid until the next addition.
size_t *pointer_map_at(PointerMap *map, const void *key);
