// The plain bounce, which is the usual event: two free bodies that fall alike, and rebound without
// friction. It is worked out first and made later, so that many can be worked out at once.
#pragma once

#include "base/simd/lane.h"
#include "physics/broadphase/grid.h"
#include "physics/sweep/event_queue.h"

// Impacts can come without end (inelastic collapse), as when a heavy ball presses a light one to
// the floor. Each that turns a body much adds 1 to its strain, and 1 - bounce to its loss. At a
// small loss the body is jammed, and at a great loss or strain it is halted for the step.
#define JAMMING_LOSS 2.5F
#define MOST_LOSS 24.0F
#define MOST_STRAIN 2048.0F
#define TURNS_MUCH 0.1 // as a share of the impulse

// A body with this much strain or loss is worn. It is left to impact.c, which may jam or halt it.
#define WORN_STRAIN (MOST_STRAIN / 2)
#define WORN_LOSS (JAMMING_LOSS - 1)

// Below this, a rebound needs no check against the speed limit.
#define SAFE_SPEED 1e6

// One side of each of a Wide of bounces, as it is now.
typedef struct Bouncers {
    const Body *bodies[WIDE_WIDTH];
    const BodyDetail *details[WIDE_WIDTH];
    const Track *tracks[WIDE_WIDTH];
} Bouncers;

// What they become. `position` and `velocity` start the new path, and the rest adds to Track.sums.
typedef struct Rebounds {
    WidePair position, velocity, shift;
    Wide strain, loss;
} Rebounds;

// The same for one, with the whole of its sums.
typedef struct Rebound {
    Vec2 position, velocity, acceleration;
    Quad sums;
} Rebound;

static inline bool bounce_is_ruled_out(const Body *a, const Body *b, const BodyDetail *detail_a,
                                       const BodyDetail *detail_b) {
    const uint32_t unusual = BODY_FIXED | BODY_ASLEEP | BODY_NEAR | BODY_DRIVEN | BODY_HALTED |
                             BODY_CROWDED | BODY_DRAGGED | BODY_PUSHES | BODY_REPORTS | BODY_RIGID;
    return ((a->flags | b->flags) & unusual) || lesser(detail_a->friction, detail_b->friction) > 0;
}

// A path is traced back to the start of the step, so a change of velocity at `time` moves its
// start.
LANE_INLINE Rebounds rebounds_of(WidePair position, WidePair velocity, WidePair change, Wide time,
                                 WideMask turned_much, Wide loss) {
    WidePair shift = wide_scale(change, -time);
    return (Rebounds){
        .position = wide_add(position, shift),
        .velocity = wide_add(velocity, change),
        .shift = shift,
        .strain = wide_keep(turned_much, wide_of(1)),
        .loss = wide_keep(turned_much, loss),
    };
}

// For pairs that are neither ruled out nor worn. Returns the bits of those that do bounce plainly.
LANE_INLINE uint32_t bounce_work_out(const Bouncers *a, const Bouncers *b, Wide time,
                                     Rebounds rebounds[2]) {
    WidePair position_a = WIDE_GATHER(a->bodies, position);
    WidePair velocity_a = WIDE_GATHER(a->bodies, velocity);
    WidePair position_b = WIDE_GATHER(b->bodies, position);
    WidePair velocity_b = WIDE_GATHER(b->bodies, velocity);

    // BodyDetail.bounce follows the mass, so one gather brings both.
    WidePair material_a = WIDE_GATHER(a->details, mass);
    WidePair material_b = WIDE_GATHER(b->details, mass);
    Wide mass_a = material_a.x;
    Wide mass_b = material_b.x;
    Wide mass = mass_a + mass_b;
    Wide bounce = wide_max(material_a.y, material_b.y);

    // The offset stands in for the normal, which saves a square root. So `approach` and `rebound`
    // are speeds times its length.
    WidePair velocity = wide_sub(velocity_a, velocity_b);
    WidePair offset = wide_add(wide_sub(position_a, position_b), wide_scale(velocity, time));
    Wide square = wide_dot(offset, offset);
    Wide approach = -wide_dot(offset, velocity);
    Wide rebound = bounce * approach;

    // The relative velocity changes by (1 + e) times the approach, and each side takes the other's
    // share of the mass.
    WidePair change = wide_scale(offset, (rebound + approach) / (square * mass));
    Wide loss = wide_positive_part(1 - bounce);
    rebounds[0] = rebounds_of(position_a, velocity_a, wide_scale(change, mass_b), time,
                              (WideMask)(mass_b > TURNS_MUCH * mass), loss);
    rebounds[1] = rebounds_of(position_b, velocity_b, wide_scale(change, -mass_a), time,
                              (WideMask)(mass_a > TURNS_MUCH * mass), loss);

    WidePair fall_a = WIDE_GATHER(a->tracks, acceleration);
    WidePair fall_b = WIDE_GATHER(b->tracks, acceleration);
    Wide last_impact = wide_max(WIDE_OF(a->tracks, time), WIDE_OF(b->tracks, time));
    WideMask lives =
        (WideMask)((rebound > 0) & (rebound * rebound > NOISE_SPEED * NOISE_SPEED * square));
    WideMask safe = (WideMask)(rebound * rebound < SAFE_SPEED * SAFE_SPEED * square);
    WideMask in_order = (WideMask)(last_impact <= time);
    WideMask fall_alike = (WideMask)((fall_a.x == fall_b.x) & (fall_a.y == fall_b.y));
    return wide_bits(lives & safe & in_order & fall_alike);
}

// Leaves the grid to the caller. A body that is not ruled out has no drift.
static inline void bounce_make(Body *body, Track *track, const Rebound *rebound, double time,
                               uint32_t impacts_before) {
    duo_store(&track->acceleration, duo_load(&rebound->acceleration));
    duo_store(&track->drift, (Duo){0, 0});
    track->time = time;
    track->impacts = impacts_before + 1;
    track->sums = rebound->sums;

    duo_store(&body->position, duo_load(&rebound->position));
    duo_store(&body->velocity, duo_load(&rebound->velocity));
    body->flags |= BODY_TRACKED;
}
