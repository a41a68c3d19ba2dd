// The figures that --stats prints.
#pragma once

#include "timeline/timeline.h"

typedef struct Timing {
    double total, worst; // seconds
    uint64_t count;
} Timing;

typedef struct Stats {
    double start, first_frame, last_frame; // by clock_now
    Timing phases[SIM_PHASE_COUNT], history, tick, render;
} Stats;

// `seconds` is the whole of timeline_tick.
void stats_add_tick(Stats *stats, SimStats tick, double seconds);
// Call once the frame is shown. `seconds` is what rendering took.
void stats_add_frame(Stats *stats, double seconds);
void stats_print(const Stats *stats, const Timeline *timeline);
