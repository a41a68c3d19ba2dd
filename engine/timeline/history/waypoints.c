#include "timeline/history/waypoints.h"

#include <math.h>

const Waypoint *waypoints_find(const Waypoints *waypoints, uint64_t tick) {
    const Waypoint *best = NULL;
    for (size_t i = 0; i < waypoints->count; i++) {
        const Waypoint *waypoint = &waypoints->items[i];
        if (waypoint->position.tick > tick) continue;
        if (!best || waypoint->position.tick > best->position.tick) best = waypoint;
    }
    return best;
}

// The gap to its nearer neighbour, as a share of the gap allowed there. It is negative for those
// that a rewind would not pass, so they go first.
static double cost_of_losing(const Waypoints *waypoints, uint64_t tick, uint64_t present) {
    if (tick >= present) return -(double)(tick - present);

    uint64_t above = present;
    for (size_t i = 0; i < waypoints->count; i++) {
        uint64_t other = waypoints->items[i].position.tick;
        if (other > tick && other < above) above = other;
    }

    // Seeks leave waypoints far behind, where keyframes serve as well.
    const Waypoint *below = tick > 0 ? waypoints_find(waypoints, tick - 1) : NULL;
    double gap = below ? (double)(tick - below->position.tick) : (double)(above - tick);
    return fmin(gap, (double)(above - tick)) / (double)waypoints_gap_allowed(present - tick);
}

static size_t least_useful(const Waypoints *waypoints, uint64_t present) {
    size_t best = 0;
    double best_cost = INFINITY;
    for (size_t i = 0; i < waypoints->count; i++) {
        double cost = cost_of_losing(waypoints, waypoints->items[i].position.tick, present);
        if (cost >= best_cost) continue;
        best_cost = cost;
        best = i;
    }
    return best;
}

// Its buffer replaces `spare`, since a copy into pages already touched is several times quicker.
static void drop(Waypoints *waypoints, size_t index, Buffer *spare) {
    buffer_free(spare);
    *spare = waypoints->items[index].snapshot;
    waypoints->items[index] = waypoints->items[--waypoints->count];
}

void waypoints_add(Waypoints *waypoints, Position position, Buffer *snapshot, uint64_t present,
                   size_t budget) {
    if (snapshot->size > budget) return;

    Buffer spare = {0};
    const Waypoint *same = waypoints_find(waypoints, position.tick);
    if (same && same->position.tick == position.tick)
        drop(waypoints, (size_t)(same - waypoints->items), &spare);
    while (waypoints->count == WAYPOINT_LIMIT ||
           waypoints_memory(waypoints) > budget - snapshot->size)
        drop(waypoints, least_useful(waypoints, present), &spare);

    waypoints->items[waypoints->count++] = (Waypoint){.position = position, .snapshot = *snapshot};
    *snapshot = spare;
}

void waypoints_drop_from(Waypoints *waypoints, uint64_t tick) {
    Buffer spare = {0};
    for (size_t i = waypoints->count; i-- > 0;) {
        if (waypoints->items[i].position.tick >= tick) drop(waypoints, i, &spare);
    }
    buffer_free(&spare);
}

size_t waypoints_memory(const Waypoints *waypoints) {
    size_t size = 0;
    for (size_t i = 0; i < waypoints->count; i++) size += waypoints->items[i].snapshot.size;
    return size;
}
