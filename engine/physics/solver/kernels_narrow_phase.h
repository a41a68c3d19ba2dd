// The kernel that measures pairs of neighbours. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

// Adds to the relative motion of a lane of pairs what their accelerations do within the step.
LANE_INLINE void add_bends(const Step *step, const Pair *pairs, Wide *x, Wide *y) {
    Vec2 bends[WIDE_WIDTH];
    const Vec2 *each[WIDE_WIDTH];
#pragma GCC unroll 4
    for (int i = 0; i < WIDE_WIDTH; i++) {
        bends[i] =
            vec2_sub(step_acceleration(step, pairs[i].a), step_acceleration(step, pairs[i].b));
        each[i] = &bends[i];
    }
    *x += WIDE_OF(each, x) * (step->dt * step->dt / 2);
    *y += WIDE_OF(each, y) * (step->dt * step->dt / 2);
}

LANE_INLINE bool flags_are_odd(uint32_t either, uint32_t both) {
    return (either & (BODY_PUSHES | BODY_ASLEEP | BODY_NEW)) | (~both & BODY_SOLVED);
}

LANE_INLINE void store_narrowed(float *to, Wide wide) {
    Narrow narrow = __builtin_convertvector(wide, Narrow);
    memcpy(to, &narrow, sizeof narrow);
}

static void narrow_phase(const Step *step, const Pair *pairs, uint32_t count, NarrowPhaseRun *run) {
    const Body *bodies = step->world->bodies;
    Wide dt = wide_of(step->dt), most_bounce = wide_of(step->world->most_bounce);
    Wide dying = wide_of(RESTING_PRESSURE * step->gravity * step->dt);
    uint64_t near = 0, quick = 0, apart = 0, unmeasured = 0, odd = 0;
    for (size_t first = 0; first < count; first += WIDE_WIDTH) {
        const Body *a[WIDE_WIDTH], *b[WIDE_WIDTH];
        uint32_t any = 0, all = UINT32_MAX;
        FOR_WIDE(lane) {
            a[lane] = &bodies[pairs[first + lane].a];
            b[lane] = &bodies[pairs[first + lane].b];
            any |= a[lane]->flags | b[lane]->flags;
            all &= a[lane]->flags & b[lane]->flags;
        }
        if (flags_are_odd(any, all)) {
            FOR_WIDE(lane) {
                uint32_t of_a = a[lane]->flags, of_b = b[lane]->flags;
                odd |= (uint64_t)flags_are_odd(of_a | of_b, of_a & of_b) << (first + lane);
            }
        }
        WidePair offset = wide_sub(WIDE_GATHER(a, position), WIDE_GATHER(b, position));
        WidePair velocity = wide_sub(WIDE_GATHER(a, velocity), WIDE_GATHER(b, velocity));
        WidePair motion = wide_scale(velocity, dt);
        if (any & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED))
            add_bends(step, pairs + first, &motion.x, &motion.y);
        Wide radius_a = WIDE_GATHER(a, radius).x, radius_b = WIDE_GATHER(b, radius).x;
        Wide distance = wide_sqrt(wide_dot(offset, offset)), gap = distance - (radius_a + radius_b);
        WidePair normal = {offset.x / distance, offset.y / distance};
        Wide margin = NEIGHBOUR_MARGIN * wide_min(radius_a, radius_b),
             speed = -wide_dot(velocity, normal);
        store_narrowed(run->nx + first, normal.x);
        store_narrowed(run->ny + first, normal.y);
        store_narrowed(run->gap + first, gap);
        memcpy(run->speed + first, &speed, sizeof speed);
        Wide closing = wide_positive_part(-wide_dot(motion, normal));
        near |= (uint64_t)wide_bits((WideMask)(gap - closing < margin)) << first;
        quick |= (uint64_t)wide_bits((WideMask)(most_bounce * speed > dying)) << first;
        apart |= (uint64_t)wide_bits((WideMask)(gap >= 0)) << first;
        unmeasured |= (uint64_t)wide_bits(
                          (WideMask)((distance < 1e-100) |
                                     ((wide_dot(motion, motion) > margin * margin) & (gap > 0))))
                      << first;
    }
    run->near = (near | unmeasured) & UINT64_MAX >> (NARROW_PHASE_PAIRS - count);
    run->apart = apart;
    run->quick = quick;
    run->odd = odd | unmeasured;
}
