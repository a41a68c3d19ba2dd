#include "physics/integrate/overlap_order.h"

#include "physics/broadphase/counting_sort.h"
#include "physics/world/rigid.h"

#include <stdlib.h>

typedef struct TileOverlap {
    double distance;
    size_t place; // in Step.overlaps
    Overlap overlap;
} TileOverlap;

static int compare_depths(const void *first, const void *second) {
    const TileOverlap *a = first;
    const TileOverlap *b = second;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

// A body that has sunk into a row of fixed shapes would leave by the side of one that it only just
// overlaps. Leaving the deepest first takes it out of them all. The other overlaps keep their
// order.
static void put_deepest_tiles_first(const Step *step) {
    Overlap *overlaps = step->overlaps.items;
    ARRAY(TileOverlap) tiles = {0};
    ARRAY(size_t) places = {0};
    for (size_t i = 0; i < step->overlaps.count; i++) {
        uint32_t either =
            step->world->bodies[overlaps[i].a].flags | step->world->bodies[overlaps[i].b].flags;
        Manifold manifold;
        if (!overlaps[i].pushes || !(either & BODY_FIXED) || !(either & BODY_SHAPED) ||
            overlaps[i].a == overlaps[i].b ||
            !rigid_nearest(step->world, overlaps[i].a, overlaps[i].b, 0, &manifold))
            continue;
        *SCRATCH_PUSH(step->scratch, tiles) =
            (TileOverlap){.distance = manifold.distance, .place = i, .overlap = overlaps[i]};
        *SCRATCH_PUSH(step->scratch, places) = i;
    }

    if (tiles.count > 1) qsort(tiles.items, tiles.count, sizeof *tiles.items, compare_depths);
    for (size_t i = 0; i < tiles.count; i++) overlaps[places.items[i]] = tiles.items[i].overlap;
}

// A counting sort. An overlap's level, from 1, is the one after the last that has either body.
static OverlapLevels sort_into_levels(const Step *step) {
    const Overlap *overlaps = step->overlaps.items;
    size_t count = step->overlaps.count;
    uint32_t *last_of_body = SCRATCH_ZEROED(step->scratch, uint32_t, step->world->details.limit);
    uint32_t *level_of = SCRATCH_ARRAY(step->scratch, uint32_t, count);
    OverlapLevels levels = {.items = SCRATCH_ARRAY(step->scratch, Overlap, count),
                            .starts = SCRATCH_ZEROED(step->scratch, uint32_t, count + 1)};

    for (size_t i = 0; i < count; i++) {
        if (overlaps[i].a == overlaps[i].b) continue;
        uint32_t *a = &last_of_body[overlaps[i].a];
        uint32_t *b = &last_of_body[overlaps[i].b];
        uint32_t level = (*a > *b ? *a : *b) + 1;
        level_of[i] = *a = *b = level;
        levels.starts[level]++;
        if (level > levels.count) levels.count = level;
    }

    // Filling a level moves its start to its end, which is the start of the next.
    counts_to_starts(levels.starts, levels.count + 1);
    for (size_t i = 0; i < count; i++)
        if (overlaps[i].a != overlaps[i].b)
            levels.items[levels.starts[level_of[i]]++] = overlaps[i];
    return levels;
}

OverlapLevels overlap_order(const Step *step) {
    put_deepest_tiles_first(step);
    return sort_into_levels(step);
}
