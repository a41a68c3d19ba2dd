#include "timeline/debug/sampler.h"

#include <math.h>

// Nothing is skipped until a tick has spent its allowance, nor while comparisons are quick.
#define ALLOWANCE_SECONDS 0.02
#define QUICK_SECONDS 20e-6
// Beyond that, they are spaced to cost about this much a stop.
#define SECONDS_A_STOP 2e-6

enum { NARROWED_SAMPLES = 16 };

Sampler sampler_narrowed(int64_t first, int64_t last, int64_t skipped) {
    return (Sampler){.is_narrowed = true,
                     .first = first,
                     .last = last,
                     .most_skipped = skipped / NARROWED_SAMPLES};
}

bool sampler_is_due(const Sampler *sampler, int64_t stop, int64_t skipped) {
    if (sampler->is_narrowed) return stop >= sampler->last || skipped >= sampler->most_skipped;

    // The quicker of two, so that time lost to other processes is not taken for work.
    double cost = fmin(sampler->costs[0], sampler->costs[1]);
    if (sampler->seconds < ALLOWANCE_SECONDS || cost < QUICK_SECONDS) return true;
    return (double)skipped >= cost / SECONDS_A_STOP;
}

void sampler_count(Sampler *sampler, double seconds) {
    sampler->seconds += seconds;
    sampler->costs[1] = sampler->costs[0];
    sampler->costs[0] = seconds;
}
