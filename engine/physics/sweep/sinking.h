// A resting contact that will not bounce is let sink a little, since stopping it at once would pass
// every tremor through a whole pile. The solver opens the overlap in the next step.
#pragma once

#include "physics/core/geometry.h"

// In radii: how much deeper a resting contact may sink before the sweep steps in, and how deep it
// may be for that to hold. Any deeper, it has only the least allowance.
#define PAIR_ALLOWANCE 0.15
#define PAIR_DEPTH 0.5
#define WALL_ALLOWANCE 0.02
#define WALL_DEPTH 0.2
#define LEAST_ALLOWANCE 0.002

// A pair that closes by less than this share of what its speed would give has stalled.
#define STALLED_SHARE 0.25

// The distance at which to stop a pair that touches at `reach` and is now at `distance`.
static inline double sunk_distance(double reach, double distance, double radius, double allowance,
                                   double depth) {
    double from = lesser(reach, distance);
    bool is_shallow = from > reach - depth * radius;
    return from - radius * (is_shallow ? allowance : LEAST_ALLOWANCE);
}
