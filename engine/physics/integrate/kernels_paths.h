// The kernel that moves bodies along their paths. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/integrate/kernels.h"

// A Wide of bodies on their way.
typedef struct Coasting {
    Body *bodies[WIDE_WIDTH];
    const Track *tracks[WIDE_WIDTH];
    WidePair position, velocity, motion; // at the end
    Wide radius, spin, speed2;
} Coasting;

// Finds the ends of their paths. Returns the bits of those that stay in the room, and well under
// the speed limit.
LANE_INLINE uint32_t follow_paths(Coasting *all, Box room, Wide dt) {
    WidePair velocity = WIDE_GATHER(all->bodies, velocity);
    WidePair radius_spin = WIDE_GATHER(all->bodies, radius);
    WidePair gain = wide_scale(WIDE_GATHER(all->tracks, acceleration), dt);

    all->motion = wide_scale(wide_add(velocity, wide_scale(gain, wide_of(0.5))), dt);
    all->position = wide_add(WIDE_GATHER(all->bodies, position), all->motion);
    all->velocity = wide_sub(wide_add(velocity, gain), WIDE_GATHER(all->tracks, drift));
    all->speed2 = wide_dot(all->velocity, all->velocity);
    all->radius = radius_spin.x;
    all->spin = radius_spin.y;

    Wide x = all->position.x;
    Wide y = all->position.y;
    WideMask inside = (WideMask)((x - all->radius > room.low.x) & (x + all->radius < room.high.x) &
                                 (y - all->radius > room.low.y) & (y + all->radius < room.high.y));
    WideMask slow = (WideMask)(all->speed2 < PHYSICS_MAX_SPEED * PHYSICS_MAX_SPEED / 4);
    return wide_bits(inside & slow);
}

// As is_still in advance.c. A number ANDed with a mask is kept where that is true, and else is 0.
LANE_INLINE WideMask stillness(const Step *step, const Coasting *all) {
    WideMask driven = (WideMask)(((WideMask){WIDE_EACH(, all->bodies, flags)} & BODY_DRIVEN) != 0);
    WidePair fall = WIDE_GATHER(all->tracks, acceleration);
    WideMask weightless = (WideMask)((fall.x == 0) & (fall.y == 0));

    WidePair shift = {wide_widen(NARROW_OF(all->tracks, shift[0])),
                      wide_widen(NARROW_OF(all->tracks, shift[1]))};
    WidePair start = wide_sub(WIDE_GATHER(all->bodies, position), shift);
    WidePair motion = wide_sub(all->position, start);

    Wide resting = wide_min(STILL_RADII * all->radius, wide_of(STILL_FALL * step->gravity));
    Wide limit = NOISE_SPEED + (Wide)((WideMask)resting & driven);
    WideMask slow =
        (WideMask)((all->speed2 < limit * limit) & (wide_abs(all->spin) * all->radius < limit));
    WideMask stayed = (WideMask)(wide_dot(motion, motion) < limit * limit * step->dt * step->dt);
    return (driven | weightless) & slow & stayed;
}

// Turns the first `count`, and counts their time at rest. True if any has been still for long.
LANE_INLINE bool roll(const Step *step, const Coasting *all, BodyDetail *details, size_t count) {
    double dt = step->dt;
    WideMask still = stillness(step, all);
    Wide waited = wide_widen(NARROW_OF(all->bodies, still_time) + (float)dt);
    waited = (Wide)((WideMask)waited & still);
    Narrow times = __builtin_convertvector(waited, Narrow);

    FOR_WIDE(lane) {
        Body *body = all->bodies[lane];
        if (lane >= count) continue;
        if ((body->flags & BODY_TURNED) || body->spin != 0)
            advance_angle(body, &details[lane], dt, 0);
        body->still_time = times[lane];

        // The division shifts BODY_DRIVEN down to BODY_NEAR, so that one sets the other.
        body->flags |= (body->flags & BODY_DRIVEN) / (BODY_DRIVEN / BODY_NEAR);
    }
    return wide_bits((WideMask)(waited >= SLEEP_DELAY)) & ((1U << count) - 1);
}

// Stores the ends of their paths, and returns their flags together.
LANE_INLINE uint32_t arrive(const Coasting *all) {
    double motions[WIDE_WIDTH][2];
    void *places[WIDE_WIDTH];
    FOR_WIDE(lane) places[lane] = motions[lane];
    wide_scatter(places, all->motion);
    WIDE_SCATTER(all->bodies, position, all->position);
    WIDE_SCATTER(all->bodies, velocity, all->velocity);

    uint32_t flags = 0;
    FOR_WIDE(lane) {
        // The first two of a track's sums are its shift.
        Body *body = all->bodies[lane];
        Quad moved = quad_narrow(motions[lane]) + all->tracks[lane]->sums;
        memcpy(body->motion, &moved, sizeof body->motion);

        body->flags &= ~BODY_PASSING_FLAGS;
        flags |= body->flags;
    }
    return flags;
}

// For the last Wide of a call, of which only the first few may coast. Returns how many do.
static uint32_t coast_some(const Step *step, Box room, size_t first, size_t end,
                           AdvanceTotals *totals) {
    if (first == end) return 0;

    Body spare = {0};
    Coasting all;
    uint32_t coasting = 0;
    FOR_WIDE(lane) {
        Body *body = first + lane < end ? &step->world->bodies[first + lane] : &spare;
        all.bodies[lane] = body;
        all.tracks[lane] = track_of(step->tracks, first + lane, body->flags);
        coasting |= (uint32_t)flags_only_coast(body->flags) << lane;
    }

    // Count up to the first that cannot, and point the lanes from there on at the spare.
    coasting &= follow_paths(&all, room, wide_of(step->dt));
    uint32_t count = (uint32_t)__builtin_ctz(~coasting);
    if (count == 0) return 0;
    FOR_WIDE(lane) all.bodies[lane] = lane < count ? all.bodies[lane] : &spare;

    totals->some_may_sleep |= roll(step, &all, world_detail(step->world, (uint32_t)first), count);
    totals->flags |= arrive(&all);
    return count;
}

enum { COASTED_AT_ONCE = 64 };

// Finds and starts loading the tracks of up to `most` bodies that only coast, and returns how many.
static size_t find_tracks(const Step *step, size_t first, size_t most, const Track **tracks) {
    const Body *bodies = step->world->bodies + first;
    const Track *all = step->tracks;
    size_t count = 0;
    for (; count < most && flags_only_coast(bodies[count].flags); count++) {
        tracks[count] = track_of(all, first + count, bodies[count].flags);
        __builtin_prefetch(tracks[count]);
    }
    return count;
}

// Whether all fly freely and without spin, so that none has an angle to turn or may be still.
LANE_INLINE bool all_fly(const Coasting *all, uint32_t flags) {
    if (flags & (BODY_DRIVEN | BODY_TURNED)) return false;
    WideMask flying = (WideMask)((all->spin == 0) & (all->speed2 >= NOISE_SPEED * NOISE_SPEED));
    return wide_bits(flying) == (1U << WIDE_WIDTH) - 1;
}

// Moves whole Wides of the `count` bodies that only coast, and returns how many it has moved.
static size_t coast_many(const Step *step, Box room, size_t first, const Track *const *tracks,
                         size_t count, AdvanceTotals *totals) {
    const uint32_t every = (1U << WIDE_WIDTH) - 1;
    Body *start = step->world->bodies + first;
    Body *bodies = start;
    BodyDetail *details = world_detail(step->world, (uint32_t)first);
    Wide dt = wide_of(step->dt);

    uint32_t flags = 0;
    bool some_may_sleep = false;
    for (; bodies + WIDE_WIDTH <= start + count;
         bodies += WIDE_WIDTH, tracks += WIDE_WIDTH, details += WIDE_WIDTH) {
        Coasting all;
        uint32_t either = 0;
        FOR_WIDE(lane) {
            all.bodies[lane] = &bodies[lane];
            all.tracks[lane] = tracks[lane];
            either |= bodies[lane].flags;
        }
        if (follow_paths(&all, room, dt) != every) break;

        if (all_fly(&all, either)) {
            FOR_WIDE(lane) bodies[lane].still_time = 0;
        } else {
            some_may_sleep |= roll(step, &all, details, WIDE_WIDTH);
        }
        flags |= arrive(&all);
    }

    totals->flags |= flags;
    totals->some_may_sleep |= some_may_sleep;
    return (size_t)(bodies - start);
}

static uint32_t coast(const Step *step, Box room, uint32_t first, uint32_t end,
                      AdvanceTotals *totals) {
    size_t index = first;
    // A short first run wastes little where the bodies that need more are many.
    for (size_t most = KERNEL_BATCH;; most = COASTED_AT_ONCE) {
        const Track *tracks[COASTED_AT_ONCE];
        size_t count = find_tracks(step, index, end - index < most ? end - index : most, tracks);
        count = coast_many(step, room, index, tracks, count, totals);
        index += count;
        if (count < most) break;
    }

    index += coast_some(step, room, index, end, totals);
    totals->awake += (uint32_t)index - first;
    return (uint32_t)index;
}
