// The pairs of neighbours that the broad phase keeps from step to step, while few bodies move.
// broadphase/pair_cache.c keeps them.
#pragma once

#include "physics/types.h"
#include "physics/world/collider.h"

// Where a body was when its neighbours were last looked for.
typedef struct ReferencePosition {
    Vec2 position;
    float radius; // 0 if it meets nothing, and negative if it was too fast to stay there
    int group;
} ReferencePosition;

typedef struct PairCache {
    ReferencePosition *references; // by body index
    Pair *pairs;                   // sorted
    uint32_t reference_count, reference_capacity, count, capacity;
    uint32_t pruned_count;
    bool valid; // or else only the reference positions are kept up
} PairCache;
