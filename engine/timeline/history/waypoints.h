// A few unpacked snapshots between the keyframes just behind the present, so that each step
// backwards has only a few ticks to simulate.
#pragma once

#include "timeline/journal/journal.h"

enum { WAYPOINT_LIMIT = 24 };

typedef struct Waypoint {
    Position position;
    Buffer snapshot;
} Waypoint;

// Zero is empty.
typedef struct Waypoints {
    Waypoint items[WAYPOINT_LIMIT];
    size_t count;
} Waypoints;

// The widest gap between snapshots, this far behind the present, that keeps a rewind smooth. It
// grows with distance, since there is more time to fill it in.
static inline uint64_t waypoints_gap_allowed(uint64_t distance) {
    return 3 + distance / 2;
}

// The last at or before a tick, or NULL.
const Waypoint *waypoints_find(const Waypoints *waypoints, uint64_t tick);
// Takes over a snapshot, leaving a spare buffer in its place. To fit the budget it drops those
// that a rewind from `present` would miss least.
void waypoints_add(Waypoints *waypoints, Position position, Buffer *snapshot, uint64_t present,
                   size_t budget);
// Drops those at or after a tick.
void waypoints_drop_from(Waypoints *waypoints, uint64_t tick);
size_t waypoints_memory(const Waypoints *waypoints);
