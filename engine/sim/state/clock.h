// A scene's time. It counts steps rather than adding them up, so that rounding does not gather.
#pragma once

#include <stdint.h>

typedef struct Clock {
    double now;
    double start; // when the step last changed
    double step;
    int64_t steps; // since `start`
} Clock;

static inline void clock_advance(Clock *clock, double step) {
    if (step != clock->step) *clock = (Clock){.start = clock->now, .step = step};
    clock->steps++;
    clock->now = clock->start + (double)clock->steps * step;
}
