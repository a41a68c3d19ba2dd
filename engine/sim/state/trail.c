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

bool trail_add(Heap *heap, Trail *trail, Vec2 point, uint32_t length) {
    if (length == 0) {
        trail_free(heap, trail);
        return true;
    }
    if (trail->count == trail->capacity && trail->capacity < length) {
        uint32_t capacity = 2 * trail->capacity + 16 < length ? 2 * trail->capacity + 16 : length;
        Trail grown = {heap_alloc(heap, capacity * sizeof(Vec2)), capacity, trail->count,
                       trail->count};
        if (!grown.points) return false;
        trail_read(trail, trail->count, grown.points);
        trail_free(heap, trail);
        *trail = grown;
    }
    trail->points[trail->next] = point;
    trail->next = (trail->next + 1) % trail->capacity;
    trail->count = trail->count < length ? trail->count + 1 : length;
    return true;
}
