#include "render/paint/seams.h"

#include "base/hash.h"

#include <string.h>

// Steps in a pixel.
#define GRID 64.0

void seams_begin(Seams *seams, size_t edges) {
    seams->count = 0;
    if (edges == 0) return;

    size_t slots = 16;
    while (slots < 2 * edges) slots *= 2;
    ARRAY_RESERVE(*seams, slots);
    seams->count = slots;
    memset(seams->items, 0, slots * sizeof *seams->items);
}

void seams_snap(Vec2 *points, size_t count) {
    // The bias keeps a point that lies half way between two steps from going either way.
    for (Vec2 *point = points; point < points + count; point++)
        *point =
            (Vec2){floor(point->x * GRID + 0.501) / GRID, floor(point->y * GRID + 0.501) / GRID};
}

double seams_area(const Vec2 *points, size_t count) {
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += vec2_cross(vec2_sub(points[i - 1], points[0]), vec2_sub(points[i], points[0]));
    return area;
}

static uint64_t key_of(Vec2 from, Vec2 to) {
    const Vec2 ends[] = {from, to};
    return hash_of(ends, sizeof ends) | 1;
}

// The slot that has the key, or else the empty one for it. The table is at most half full.
static SeamEdge *slot_of(const Seams *seams, uint64_t key) {
    size_t mask = seams->count - 1;
    size_t slot = (size_t)(key >> 1) & mask;
    while (seams->items[slot].key && seams->items[slot].key != key) slot = (slot + 1) & mask;
    return &seams->items[slot];
}

void seams_add(Seams *seams, const Vec2 *points, size_t count, size_t polygon) {
    bool is_forward = seams_area(points, count) > 0;
    for (size_t i = 0; i < count; i++) {
        Vec2 point = points[i];
        Vec2 next = points[(i + 1) % count];
        uint64_t key = is_forward ? key_of(point, next) : key_of(next, point);
        SeamEdge *slot = slot_of(seams, key);
        if (!slot->key) *slot = (SeamEdge){.key = key, .polygon = polygon};
    }
}

// A neighbour goes along the edge the other way. One that covers the same side is no neighbour.
Seam seams_find(const Seams *seams, Vec2 from, Vec2 to, size_t polygon) {
    const SeamEdge *slot = seams->count > 0 ? slot_of(seams, key_of(to, from)) : NULL;
    if (!slot || !slot->key) return SEAM_NONE;
    return slot->polygon < polygon ? SEAM_WITH_EARLIER : SEAM_WITH_LATER;
}
