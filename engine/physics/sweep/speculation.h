// Works out a run of plain bounces before they happen, with what each will lead its bodies into.
//
// One bounce and its search mostly wait: for memory, and to learn which way to branch. Many at once
// do not. What is found for a bounce holds when its turn comes, unless a path near it has changed,
// and bounces that are not near each other can be made in any order.
#pragma once

#include "physics/sweep/bounce.h"

enum { SPECULATIVE_BOUNCES = 40, SPECULATIVE_FINDS = 128 };

enum { LEFT, TOP, RIGHT, BOTTOM };
// A third side, which stands still and covers the paths of the other two.
enum { BOTH = 2 };

typedef struct Find {
    uint32_t body;
    uint16_t bounce, side;
} Find;

// Arrays of two or three are by side, and masks have a bit for each bounce.
typedef struct SpeculativeBatch {
    // Numbers in the queue: of the bounces that are not stale yet, and of all other events.
    uint32_t numbers[SPECULATIVE_BOUNCES], others[SPECULATIVE_BOUNCES], other_count;

    uint32_t count;
    uint64_t spoiled;    // it has to be taken the ordinary way
    uint64_t outside[2]; // of Step.clear
    uint32_t bodies[2][SPECULATIVE_BOUNCES], slots[2][SPECULATIVE_BOUNCES],
        levels[2][SPECULATIVE_BOUNCES];
    uint32_t impacts[2][SPECULATIVE_BOUNCES]; // before the bounce
    uint32_t tracks[2][SPECULATIVE_BOUNCES];  // in floats, from that of free fall
    double times[SPECULATIVE_BOUNCES];
    Rebound rebounds[2][SPECULATIVE_BOUNCES];

    // The new paths, as for grid_update.
    float from[SPECULATIVE_BOUNCES];
    float x[3][SPECULATIVE_BOUNCES], y[3][SPECULATIVE_BOUNCES], dx[3][SPECULATIVE_BOUNCES],
        dy[3][SPECULATIVE_BOUNCES];
    float radius[3][SPECULATIVE_BOUNCES], reach[2][SPECULATIVE_BOUNCES];
    float sides[3][4][SPECULATIVE_BOUNCES];

    // What the new paths may meet, and the impacts that come of it, all past the horizon. Each has
    // its bounce as SweepEvent.note.
    uint32_t find_count, follow_up_count;
    Find finds[SPECULATIVE_FINDS];
    SweepEvent follow_ups[SPECULATIVE_FINDS + 1];
} SpeculativeBatch;

static inline uint64_t batch_all(const SpeculativeBatch *batch) {
    return (1ULL << batch->count) - 1;
}
