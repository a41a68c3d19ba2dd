// The kernel that measures neighbours. Only kernels*.c include this.
#pragma once

#include "base/lane.h"
#include "physics/kernels.h"
#include "physics/step.h"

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

static void gauge(const Step *step, const Pair *pairs, uint32_t count, Gauged *run) {
    const Body *bodies = step->world->bodies;
    double dt = step->dt;
    uint64_t near = 0, odd = 0;
    for (uint32_t first = 0; first < count; first += WIDE_WIDTH) {
        const Body *a[WIDE_WIDTH], *b[WIDE_WIDTH];
        uint32_t any = 0;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < WIDE_WIDTH; i++) {
            a[i] = &bodies[pairs[first + i].a];
            b[i] = &bodies[pairs[first + i].b];
            uint32_t flags_a = a[i]->flags, flags_b = b[i]->flags;
            any |= run->either[first + i] = flags_a | flags_b;
            run->both[first + i] = flags_a & flags_b;
        }
        Wide x = WIDE_OF(a, position.x) - WIDE_OF(b, position.x);
        Wide y = WIDE_OF(a, position.y) - WIDE_OF(b, position.y);
        Wide distance = wide_sqrt(x * x + y * y), nx = x / distance, ny = y / distance;
        Wide vx = WIDE_OF(a, velocity.x) - WIDE_OF(b, velocity.x), dx = vx * dt;
        Wide vy = WIDE_OF(a, velocity.y) - WIDE_OF(b, velocity.y), dy = vy * dt;
        if (any & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED))
            add_bends(step, pairs + first, &dx, &dy);
        Wide radius_a = WIDE_OF(a, radius), radius_b = WIDE_OF(b, radius);
        Wide gap = distance - (radius_a + radius_b), smaller = wide_min(radius_a, radius_b);
        Wide margin = NEIGHBOUR_MARGIN * smaller, speed = -(vx * nx + vy * ny);
        Wide closing = -(dx * nx + dy * ny);
        closing = (closing + (Wide)((WideMask)closing & INT64_MAX)) / 2;
        memcpy(run->nx + first, &nx, sizeof nx);
        memcpy(run->ny + first, &ny, sizeof ny);
        memcpy(run->gap + first, &gap, sizeof gap);
        memcpy(run->speed + first, &speed, sizeof speed);
        near |= (uint64_t)wide_bits((WideMask)(gap - closing < margin)) << first;
        odd |= (uint64_t)wide_bits((WideMask)((distance < 1e-100) |
                                              ((dx * dx + dy * dy > margin * margin) & (gap > 0))))
               << first;
    }
    uint64_t wanted = UINT64_MAX >> (GAUGED_PAIRS - count);
    run->near = (near | odd) & wanted;
    run->odd = odd;
}
