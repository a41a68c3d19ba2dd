// Works out a run of plain bounces before they happen, with what each will lead its bodies into.
//
// One bounce and its search mostly wait: for memory, and to learn which way to branch. Many at once
// do not. What is found for a bounce holds when its turn comes, unless a path near it has changed,
// and bounces that are not near each other can be made in any order.
#pragma once

#include "physics/sweep/bounce.h"

enum { FORESIGHT_BOUNCES = 40, FORESIGHT_FINDS = 128 };

enum { LEFT, TOP, RIGHT, BOTTOM };
// A third side, which stands still and covers the paths of the other two.
enum { BOTH = 2 };

typedef struct Find {
    uint32_t body;
    uint16_t bounce, side;
} Find;

// Arrays of two or three are by side, and masks have a bit for each bounce.
typedef struct Foresight {
    // Numbers in the agenda: of the bounces that are not stale yet, and of all other events.
    uint32_t numbers[FORESIGHT_BOUNCES], others[FORESIGHT_BOUNCES], other_count;

    uint32_t count;
    uint64_t spoiled;    // it has to be taken the ordinary way
    uint64_t outside[2]; // of Step.clear
    uint32_t bodies[2][FORESIGHT_BOUNCES], slots[2][FORESIGHT_BOUNCES],
        levels[2][FORESIGHT_BOUNCES];
    uint32_t impacts[2][FORESIGHT_BOUNCES]; // before the bounce
    uint32_t tracks[2][FORESIGHT_BOUNCES];  // in floats, from that of free fall
    double times[FORESIGHT_BOUNCES];
    Rebound rebounds[2][FORESIGHT_BOUNCES];

    // The new paths, as for grid_update.
    float from[FORESIGHT_BOUNCES];
    float x[3][FORESIGHT_BOUNCES], y[3][FORESIGHT_BOUNCES], dx[3][FORESIGHT_BOUNCES],
        dy[3][FORESIGHT_BOUNCES];
    float radius[3][FORESIGHT_BOUNCES], reach[2][FORESIGHT_BOUNCES];
    float sides[3][4][FORESIGHT_BOUNCES];

    // What the new paths may meet, and the impacts that come of it, all past the horizon. Each has
    // its bounce as Event.note.
    uint32_t find_count, sequel_count;
    Find finds[FORESIGHT_FINDS];
    Event sequels[FORESIGHT_FINDS + 1];
} Foresight;

static inline uint64_t foresight_all(const Foresight *foresight) {
    return (1ULL << foresight->count) - 1;
}
