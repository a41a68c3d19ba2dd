// The kernel that finds the first impacts. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/sweep/kernels.h"

// As line_time_to_reach.
LANE_INLINE Wide times_to_reach(WidePair position, WidePair velocity, Wide distance) {
    Wide approach = -wide_dot(position, velocity);
    Wide miss = position.x * velocity.y - position.y * velocity.x;
    Wide discriminant = wide_dot(velocity, velocity) * distance * distance - miss * miss;
    Wide outside = wide_dot(position, position) - distance * distance;
    Wide time = wide_positive_part(outside) / (approach + wide_sqrt(wide_abs(discriminant)));
    WideMask meets = (WideMask)((approach > 0) & (discriminant > 0));
    return wide_select(meets, time, wide_of(NEVER));
}

enum { PREDICTED_AT_ONCE = 64 };

static Predicted predict(const Step *step, Pair *pairs, size_t count, SweepEvent *events) {
    const Body *bodies = step->world->bodies;
    double dt = step->dt, times[PREDICTED_AT_ONCE];
    Predicted predicted = {0, 0};
    for (size_t first = 0; first < count; first += PREDICTED_AT_ONCE) {
        const Pair *run = pairs + first;
        size_t length = count - first < PREDICTED_AT_ONCE ? count - first : PREDICTED_AT_ONCE;
        for (size_t i = 0; i < length; i += WIDE_WIDTH) {
            const Body *a[WIDE_WIDTH], *b[WIDE_WIDTH];
            FOR_WIDE(lane) {
                a[lane] = &bodies[run[i + lane].a];
                b[lane] = &bodies[run[i + lane].b];
            }
            Wide time = times_to_reach(wide_sub(WIDE_GATHER(a, position), WIDE_GATHER(b, position)),
                                       wide_sub(WIDE_GATHER(a, velocity), WIDE_GATHER(b, velocity)),
                                       WIDE_GATHER(a, radius).x + WIDE_GATHER(b, radius).x);
            memcpy(times + i, &time, sizeof time);
        }
        for (size_t i = 0; i < length; i++) {
            Pair pair = pair_in_order(run[i]);
            if ((bodies[pair.a].flags | bodies[pair.b].flags) &
                (BODY_UNFREE_FLAGS | BODY_TRACKED)) {
                pairs[predicted.pairs++] = pair;
                continue;
            }
            events[predicted.events] = (SweepEvent){times[i], pair.a, pair.b, 0, 0, EVENT_IMPACT};
            predicted.events += times[i] < dt;
        }
    }
    return predicted;
}
