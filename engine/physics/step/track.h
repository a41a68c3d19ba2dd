// The path of a body within a step.
//
// Until the step's last phase, Body.position and Body.velocity are the start of a parabola that
// holds for the rest of the step. An impact replaces it with another, traced back to the start.
// Most bodies simply fall with the world's gravity; the others have a Track and BODY_TRACKED.
#pragma once

#include "physics/world/body_state.h"

typedef struct Track {
    _Alignas(64) Vec2 acceleration;
    Vec2 drift;       // the part of its path's velocity that only avoids overlap, and is not kept
    double time;      // of its last impact
    uint32_t impacts; // so far; an event that was predicted before the last is stale
    union {
        struct {
            float shift[2];     // how far impacts have moved the start of its path
            float strain, loss; // see sweep/bounce.h
        };
        Quad sums; // the same four, to be added to at once
    };
} Track;

// A body's own track, or else that of free fall, which is kept at index -1. The mask is 0 for a
// tracked body and all ones for any other, so the choice takes no branch.
static inline const Track *track_of(const Track *tracks, size_t index, uint32_t flags) {
    ptrdiff_t untracked_mask = (ptrdiff_t)(flags / BODY_TRACKED & 1) - 1;
    return &tracks[(ptrdiff_t)index | untracked_mask];
}
