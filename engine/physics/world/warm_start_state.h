// The impulses of the last step's resting contacts. The solver starts from them, and they tell
// what holds up a sleeping body. solver/warm_start.c keeps them.
#pragma once

#include "physics/world/collider.h"

#include <math.h>

// The impulses are kept as relative accelerations, so that they hold for any length of step. For a
// wall, `other` also holds the direction of the normal, above the index, so that a warm start
// passes from piece to piece.
typedef struct WarmStart {
    uint32_t body, other; // `other` is a collider id
    float normal, tangent;
} WarmStart;

// Sorted by body. Of a pair of bodies, `body` has the lower index, and `other` is sorted too.
typedef struct WarmStarts {
    WarmStart *items;
    uint32_t count, capacity;
} WarmStarts;

// A manifold as it was last measured, in the frame of the second body; see
// solver/rigid/recycling.h.
typedef struct ManifoldMemo {
    float position[2], rotation[2]; // of the first body
    float normal[2], gaps[2];
    float arms_a[2], arms_b[2], lever_a, lever_b; // as in ManifoldContact
    float idle_depth; // of an overlap that is being opened by moving; the rest are then zero
} ManifoldMemo;

// A warm start for a manifold. Its two points are told apart by their order across the normal,
// which holds whichever of the two pieces gives the normal.
typedef struct ManifoldWarmStart {
    uint32_t body, other; // `other` is a collider id
    uint32_t pieces;      // from manifold_pieces
    float impulses[2], tangent;
    float nx, ny;
    ManifoldMemo memo;
} ManifoldWarmStart;

// Sorted by body, and for pairs of bodies then by `other`.
typedef struct ManifoldWarmStarts {
    ManifoldWarmStart *items;
    uint32_t count, capacity;
} ManifoldWarmStarts;

// Names a piece of a shape, and one of a shape or a wall.
static inline uint32_t manifold_pieces(uint32_t own, uint32_t other) {
    return own << COLLIDER_WALL_BITS | other;
}

static inline Pair manifold_split_pieces(uint32_t pieces) {
    return (Pair){pieces >> COLLIDER_WALL_BITS, pieces & ((1U << COLLIDER_WALL_BITS) - 1)};
}

// A pair that was near but not pushed is listed too, with a normal of minus zero, so that the list
// changes little from step to step.
static inline bool warm_start_was_pushed(const WarmStart *warm_start) {
    return !signbit(warm_start->normal);
}

static inline uint64_t warm_start_order(const WarmStart *warm_start) {
    return pair_order((Pair){warm_start->body, warm_start->other});
}
