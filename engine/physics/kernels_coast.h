// The kernel that moves free bodies. Only kernels*.c include this.
#pragma once

#include "base/lane.h"
#include "physics/kernels.h"

typedef struct Coasted {
    WidePair position, velocity, motion;
} Coasted;

// Returns the bits of those that stay in the room, and are neither still nor near the speed limit.
LANE_INLINE uint32_t follow_paths(Body *const *bodies, const Track *const *tracks, Box room,
                                  Wide dt, Coasted *end) {
    WidePair velocity = WIDE_GATHER(bodies, velocity), size = WIDE_GATHER(bodies, radius);
    WidePair gain = wide_scale(WIDE_GATHER(tracks, acceleration), dt);
    end->motion = wide_scale(wide_add(velocity, wide_scale(gain, wide_of(0.5))), dt);
    end->position = wide_add(WIDE_GATHER(bodies, position), end->motion);
    end->velocity = wide_sub(wide_add(velocity, gain), WIDE_GATHER(tracks, drift));
    Wide x = end->position.x, y = end->position.y, radius = size.x, spin = size.y;
    Wide speed = wide_dot(end->velocity, end->velocity);
    return wide_bits((WideMask)((x - radius > room.low.x) & (x + radius < room.high.x) &
                                (y - radius > room.low.y) & (y + radius < room.high.y) &
                                (speed > NOISE_SPEED * NOISE_SPEED) &
                                (speed < PHYSICS_MAX_SPEED * PHYSICS_MAX_SPEED / 2) & (spin == 0)));
}

LANE_INLINE uint32_t arrive(Body *const *bodies, const Track *const *tracks, const Coasted *end) {
    uint32_t any = 0;
    Vec2 motions[WIDE_WIDTH];
    void *places[WIDE_WIDTH];
    FOR_WIDE(lane) places[lane] = &motions[lane];
    wide_scatter(places, end->motion);
    WIDE_SCATTER(bodies, position, end->position);
    WIDE_SCATTER(bodies, velocity, end->velocity);
    FOR_WIDE(lane) {
        Body *body = bodies[lane];
        Quad moved = quad_of_duo(duo_load(&motions[lane])) + tracks[lane]->sums;
        memcpy(body->motion, &moved, sizeof body->motion);
        body->still_time = 0;
        any |= body->flags &= ~BODY_PASSING_FLAGS;
    }
    return any;
}

// For the last lane of a call, of which only the first few may coast. Returns how many do.
static uint32_t coast_some(const Step *step, Box room, uint32_t first, uint32_t end,
                           uint32_t *flags) {
    Body spare = {0}, *each[WIDE_WIDTH];
    const Track *tracks[WIDE_WIDTH];
    uint32_t bits = 0;
    FOR_WIDE(lane) {
        each[lane] = first + lane < end ? &step->world->bodies[first + lane] : &spare;
        tracks[lane] = track_of(step->tracks, first + lane, each[lane]->flags);
        bits |= (uint32_t)flags_only_coast(each[lane]->flags) << lane;
    }
    Coasted coasted;
    bits &= follow_paths(each, tracks, room, wide_of(step->dt), &coasted);
    uint32_t count = (uint32_t)__builtin_ctz(~bits);
    FOR_WIDE(lane) each[lane] = lane < count ? each[lane] : &spare;
    *flags |= arrive(each, tracks, &coasted);
    return count;
}

static uint32_t coast(const Step *step, Box room, uint32_t first, uint32_t end, uint32_t *flags) {
    Body *bodies = step->world->bodies;
    const Track *all_tracks = step->tracks;
    Wide dt = wide_of(step->dt);
    uint32_t any = 0;
    size_t index = first;
    for (; index + WIDE_WIDTH <= end; index += WIDE_WIDTH) {
        Body *each[WIDE_WIDTH];
        const Track *tracks[WIDE_WIDTH];
        uint32_t either = 0;
        FOR_WIDE(lane) {
            each[lane] = &bodies[index + lane];
            tracks[lane] = track_of(all_tracks, index + lane, each[lane]->flags);
            either |= each[lane]->flags ^ BODY_ALIVE;
        }
        Coasted coasted;
        if (!flags_only_coast(either ^ BODY_ALIVE) ||
            follow_paths(each, tracks, room, dt, &coasted) != (1U << WIDE_WIDTH) - 1)
            break;
        any |= arrive(each, tracks, &coasted);
    }
    *flags |= any;
    return (uint32_t)index + coast_some(step, room, (uint32_t)index, end, flags);
}
