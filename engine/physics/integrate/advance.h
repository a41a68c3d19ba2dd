// Integrates positions: moves the bodies to the ends of their paths. Most of this header is what
// advance.c shares with its kernel.
#pragma once

#include "physics/integrate/island.h"
#include "physics/step/step.h"

// True if any body has been still for SLEEP_DELAY.
bool advance_bodies(Step *step);

// A resting body is still below both of these speeds, in radii a second and in seconds of free
// fall.
#define STILL_RADII 0.1
#define STILL_FALL 0.002

// Of the bodies that have been moved.
typedef struct AdvanceTotals {
    uint32_t flags, awake;
    bool some_may_sleep;
} AdvanceTotals;

// Whether a body has only to follow its path, with nothing left to tidy.
static inline bool flags_only_coast(uint32_t flags) {
    const uint32_t unusual = BODY_FIXED | BODY_ASLEEP | BODY_FORCED | BODY_PENDING_FLAGS |
                             BODY_CROWDED | BODY_JOINTED | BODY_PUSHES | BODY_RIGID;
    return (flags & (unusual | BODY_ALIVE)) == BODY_ALIVE;
}

// `turn` is what BodyDetail.turn has to include besides.
static inline void advance_angle(Body *body, BodyDetail *detail, double dt, float turn) {
    double angle = body->spin * dt;
    detail->angle += angle;
    if (fabs(detail->angle) > PHYSICS_MAX_NUMBER)
        detail->angle = remainder(detail->angle, MATHS_TAU);

    detail->turn = turn + (float)angle;
    body->flags = detail->turn != 0 ? body->flags | BODY_TURNED : body->flags & ~BODY_TURNED;
}
