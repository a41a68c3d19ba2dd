#include "sim/state/trail.h"

void trail_free(Heap *heap, Trail *trail) {
    heap_free(heap, trail->points, trail->capacity * sizeof(Vec2));
    *trail = (Trail){0};
}

void trail_read(const Trail *trail, uint32_t count, Vec2 *points) {
    uint32_t at = trail->next;
    for (uint32_t i = count; i-- > 0;) {
        at = (at == 0 ? trail->capacity : at) - 1;
        points[i] = trail->points[at];
    }
}

// Makes room for up to `length` points. The ring is laid out afresh, from the oldest.
static bool grow(Heap *heap, Trail *trail, uint32_t length) {
    uint32_t doubled = 2 * trail->capacity + 16;
    uint32_t capacity = doubled < length ? doubled : length;
    Vec2 *points = heap_alloc(heap, capacity * sizeof(Vec2));
    if (!points) return false;

    uint32_t count = trail->count;
    trail_read(trail, count, points);
    trail_free(heap, trail);
    *trail = (Trail){.points = points, .capacity = capacity, .count = count, .next = count};
    return true;
}

bool trail_add(Heap *heap, Trail *trail, Vec2 point, uint32_t length) {
    if (length == 0) {
        trail_free(heap, trail);
        return true;
    }

    bool needs_room = trail->count == trail->capacity && trail->capacity < length;
    if (needs_room && !grow(heap, trail, length)) return false;

    trail->points[trail->next] = point;
    trail->next = (trail->next + 1) % trail->capacity;
    trail->count = trail->count < length ? trail->count + 1 : length;
    return true;
}
