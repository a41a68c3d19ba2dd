// Chooses the stops of a tick at which a search compares its watches.
//
// That is every stop, unless comparing is slow: a table of n things is usually changed by n lines,
// which would cost n^2. Then stops are skipped, and once a change is known to lie between two, the
// tick is run again with the sampler narrowed to those.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Zero covers a whole tick.
typedef struct Sampler {
    bool is_narrowed;
    int64_t first, last; // the stops that it is narrowed to
    int64_t most_skipped;

    double seconds;  // spent on comparing, in all
    double costs[2]; // of the last two comparisons
} Sampler;

// For two stops that were compared, and the number that were skipped between them.
Sampler sampler_narrowed(int64_t first, int64_t last, int64_t skipped);
// Whether to compare at a stop, given how many have been skipped since that was last done.
bool sampler_is_due(const Sampler *sampler, int64_t stop, int64_t skipped);
void sampler_count(Sampler *sampler, double seconds);
