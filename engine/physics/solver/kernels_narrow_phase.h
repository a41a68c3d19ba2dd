// The kernel that measures pairs of neighbours, with the same arithmetic as `measure` in
// narrow_phase.c. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

// Adds to the relative motion of a Wide of pairs what their accelerations do within the step.
LANE_INLINE void add_accelerations(const Step *step, const Pair *pairs, WidePair *motion) {
    Vec2 relative[WIDE_WIDTH];
    const Vec2 *each[WIDE_WIDTH];
    FOR_WIDE(lane) {
        Vec2 of_a = step_acceleration(step, pairs[lane].a);
        Vec2 of_b = step_acceleration(step, pairs[lane].b);
        relative[lane] = vec2_sub(of_a, of_b);
        each[lane] = &relative[lane];
    }

    motion->x += WIDE_OF(each, x) * (step->dt * step->dt / 2);
    motion->y += WIDE_OF(each, y) * (step->dt * step->dt / 2);
}

LANE_INLINE bool flags_are_unusual(uint32_t either, uint32_t both) {
    return (either & (BODY_PUSHES | BODY_ASLEEP | BODY_NEW)) | (~both & BODY_SOLVED);
}

LANE_INLINE void store_narrowed(float *to, Wide wide) {
    Narrow narrow = __builtin_convertvector(wide, Narrow);
    memcpy(to, &narrow, sizeof narrow);
}

// A Wide's answers, in their place in the mask of a run.
LANE_INLINE uint64_t run_bits(WideMask answers, size_t first) {
    return (uint64_t)wide_bits(answers) << first;
}

static void narrow_phase(const Step *step, const Pair *pairs, uint32_t count, NarrowPhaseRun *run) {
    const Body *bodies = step->world->bodies;
    Wide dt = wide_of(step->dt);
    Wide most_bounce = wide_of(step->world->most_bounce);
    Wide slowest_rebound = wide_of(RESTING_PRESSURE * step->gravity * step->dt);
    uint64_t near = 0;
    uint64_t quick = 0;
    uint64_t apart = 0;
    uint64_t unmeasured = 0;
    uint64_t unusual = 0;

    for (size_t first = 0; first < count; first += WIDE_WIDTH) {
        // The flags of the whole Wide are tested first, since they are seldom unusual.
        const Body *a[WIDE_WIDTH], *b[WIDE_WIDTH];
        uint32_t any = 0;
        uint32_t all = UINT32_MAX;
        FOR_WIDE(lane) {
            a[lane] = &bodies[pairs[first + lane].a];
            b[lane] = &bodies[pairs[first + lane].b];
            any |= a[lane]->flags | b[lane]->flags;
            all &= a[lane]->flags & b[lane]->flags;
        }
        if (flags_are_unusual(any, all)) {
            FOR_WIDE(lane) {
                uint32_t either = a[lane]->flags | b[lane]->flags;
                uint32_t both = a[lane]->flags & b[lane]->flags;
                unusual |= (uint64_t)flags_are_unusual(either, both) << (first + lane);
            }
        }

        // The motion of `a` as `b` sees it.
        WidePair offset = wide_sub(WIDE_GATHER(a, position), WIDE_GATHER(b, position));
        WidePair velocity = wide_sub(WIDE_GATHER(a, velocity), WIDE_GATHER(b, velocity));
        WidePair motion = wide_scale(velocity, dt);
        if (any & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED))
            add_accelerations(step, pairs + first, &motion);

        Wide radius_a = WIDE_GATHER(a, radius).x;
        Wide radius_b = WIDE_GATHER(b, radius).x;
        Wide distance = wide_sqrt(wide_dot(offset, offset));
        Wide gap = distance - (radius_a + radius_b);
        WidePair normal = {offset.x / distance, offset.y / distance};
        Wide speed = -wide_dot(velocity, normal);
        store_narrowed(run->nx + first, normal.x);
        store_narrowed(run->ny + first, normal.y);
        store_narrowed(run->gap + first, gap);
        memcpy(run->speed + first, &speed, sizeof speed);

        Wide margin = NEIGHBOUR_MARGIN * wide_min(radius_a, radius_b);
        Wide closing = wide_positive_part(-wide_dot(motion, normal));
        near |= run_bits((WideMask)(gap - closing < margin), first);
        quick |= run_bits((WideMask)(most_bounce * speed > slowest_rebound), first);
        apart |= run_bits((WideMask)(gap >= 0), first);

        // These have no normal, or need one from further ahead.
        WideMask coincide = (WideMask)(distance < 1e-100);
        WideMask fast = (WideMask)((wide_dot(motion, motion) > margin * margin) & (gap > 0));
        unmeasured |= run_bits(coincide | fast, first);
    }

    run->near = (near | unmeasured) & UINT64_MAX >> (NARROW_PHASE_PAIRS - count);
    run->apart = apart;
    run->quick = quick;
    run->unusual = unusual | unmeasured;
}
