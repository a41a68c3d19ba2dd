// The time of impact of discs that fall alike, a Wide at a time, and the kernel that finds the
// first impacts of a step with it. Only the sweep's other kernel headers include this.
#pragma once

#include "base/simd/lane.h"
#include "physics/sweep/kernels.h"

// As line_time_to_reach, and with the same bits.
LANE_INLINE Wide wide_time_to_reach(WidePair position, WidePair velocity, Wide distance) {
    Wide approach = -wide_dot(position, velocity);
    Wide miss = position.x * velocity.y - position.y * velocity.x;
    Wide discriminant = wide_dot(velocity, velocity) * distance * distance - miss * miss;
    WideMask meets = (WideMask)((approach > 0) & (discriminant > 0));

    // Lanes that miss are worked out too, and then replaced.
    Wide outside = wide_dot(position, position) - distance * distance;
    Wide time = wide_positive_part(outside) / (approach + wide_sqrt(wide_abs(discriminant)));
    return wide_select(meets, time, wide_of(NEVER));
}

LANE_INLINE Wide times_of_pairs(const Body *bodies, const Pair *pairs) {
    const Body *a[WIDE_WIDTH], *b[WIDE_WIDTH];
    FOR_WIDE(lane) {
        a[lane] = &bodies[pairs[lane].a];
        b[lane] = &bodies[pairs[lane].b];
    }

    WidePair position = wide_sub(WIDE_GATHER(a, position), WIDE_GATHER(b, position));
    WidePair velocity = wide_sub(WIDE_GATHER(a, velocity), WIDE_GATHER(b, velocity));
    Wide reach = WIDE_GATHER(a, radius).x + WIDE_GATHER(b, radius).x;
    return wide_time_to_reach(position, velocity, reach);
}

static FirstImpacts first_impacts(const Step *step, Pair *pairs, size_t count, SweepEvent *events) {
    enum { RUN = 64 };
    const Body *bodies = step->world->bodies;
    double dt = step->dt;
    FirstImpacts found = {0};

    for (size_t first = 0; first < count; first += RUN) {
        const Pair *run = pairs + first;
        size_t length = count - first < RUN ? count - first : RUN;
        double times[RUN];
        for (size_t i = 0; i < length; i += WIDE_WIDTH)
            wide_store(times + i, times_of_pairs(bodies, run + i));

        for (size_t i = 0; i < length; i++) {
            Pair pair = pair_in_order(run[i]);
            uint32_t either = bodies[pair.a].flags | bodies[pair.b].flags;
            if (either & (BODY_UNFREE_FLAGS | BODY_TRACKED)) {
                pairs[found.pairs_left++] = pair;
                continue;
            }

            // The event is written regardless, and counts only if it falls within the step.
            events[found.event_count] =
                (SweepEvent){.time = times[i], .a = pair.a, .b = pair.b, .kind = EVENT_IMPACT};
            found.event_count += times[i] < dt;
        }
    }
    return found;
}
