// The plain bounces of one bucket of the event queue, worked out before their turn, with the
// impacts that each will lead to. Kernels fill it, and speculation.c uses it.
//
// One bounce and its search mostly wait: for memory, and to learn which way to branch. Many at once
// do not. What is worked out for a bounce holds when its turn comes, unless a path near it has
// changed; then it is "spoiled", and taken the ordinary way. Bounces that are not near each other
// can be made in any order. So the result is that of the strict order of time, bit for bit.
//
// Bands are the exception. Near a band's edge, a batch now and then completes a search that the
// ordinary way would defer, which changes what is left to the last round.
#pragma once

#include "physics/sweep/bounce.h"

enum { SPECULATIVE_BOUNCES = 40, SPECULATIVE_CANDIDATES = 128 };
_Static_assert(SPECULATIVE_BOUNCES % KERNEL_BATCH == 0 && SPECULATIVE_BOUNCES < 64,
               "bounces fill whole lanes, and fit the masks");

// Sides 0 and 1 are the two bodies of a bounce. A third stands still and covers both their paths.
enum { BOTH = 2 };

// A body that one side of a bounce may go on to meet.
typedef struct FollowUpCandidate {
    uint32_t body;
    uint16_t bounce, side;
} FollowUpCandidate;

// Arrays go by side and then by bounce, and masks have a bit for each bounce.
typedef struct SpeculativeBatch {
    // Numbers in the queue: of the bounces that are not stale yet, and of all other events.
    uint32_t numbers[SPECULATIVE_BOUNCES];
    uint32_t others[SPECULATIVE_BOUNCES];
    uint32_t other_count;

    uint32_t count;
    uint64_t spoiled;
    uint64_t outside[2]; // the new path may leave Step.clear
    uint32_t bodies[2][SPECULATIVE_BOUNCES];
    uint32_t slots[2][SPECULATIVE_BOUNCES];
    uint32_t levels[2][SPECULATIVE_BOUNCES];
    uint32_t impacts[2][SPECULATIVE_BOUNCES];       // before the bounce
    uint32_t track_offsets[2][SPECULATIVE_BOUNCES]; // in floats, from the track of free fall
    double times[SPECULATIVE_BOUNCES];
    Rebound rebounds[2][SPECULATIVE_BOUNCES];

    // The new paths, as grid_update would store them. `from` is a share of the step.
    float from[SPECULATIVE_BOUNCES];
    float x[3][SPECULATIVE_BOUNCES];
    float y[3][SPECULATIVE_BOUNCES];
    float dx[3][SPECULATIVE_BOUNCES];
    float dy[3][SPECULATIVE_BOUNCES];
    float radius[3][SPECULATIVE_BOUNCES];
    float reach[2][SPECULATIVE_BOUNCES];
    // By side and edge: around the new path, and the point at which the body was binned.
    float box[3][4][SPECULATIVE_BOUNCES];

    // What the new paths may meet, and the impacts that come of it, all in later buckets. Each
    // impact has its bounce as SweepEvent.note.
    uint32_t candidate_count, follow_up_count;
    FollowUpCandidate candidates[SPECULATIVE_CANDIDATES];
    SweepEvent follow_ups[SPECULATIVE_CANDIDATES + 1];
} SpeculativeBatch;

static inline uint64_t batch_all(const SpeculativeBatch *batch) {
    return (1ULL << batch->count) - 1;
}

static inline uint64_t batch_unspoiled(const SpeculativeBatch *batch) {
    return batch_all(batch) & ~batch->spoiled;
}

static inline void batch_spoil(SpeculativeBatch *batch, uint32_t bounce) {
    batch->spoiled |= 1ULL << bounce;
}
