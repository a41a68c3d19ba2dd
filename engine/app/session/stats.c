// Gathers the mean and the worst of each timing, and prints them.
#include "app/session/stats.h"

#include "base/os/clock.h"
#include "base/os/process.h"

#include <inttypes.h>
#include <stdio.h>

#define MEGABYTE (1024.0 * 1024.0)

static void add(Timing *timing, double seconds) {
    timing->total += seconds;
    if (seconds > timing->worst) timing->worst = seconds;
    timing->count++;
}

void stats_add_tick(Stats *stats, SimStats tick, double seconds) {
    add(&stats->tick, seconds);

    // What the simulation's phases leave over was spent on keeping the history.
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++) {
        add(&stats->phases[phase], tick.seconds[phase]);
        seconds -= tick.seconds[phase];
    }
    add(&stats->history, seconds);
}

void stats_add_frame(Stats *stats, double seconds) {
    stats->last_frame = clock_now();
    if (stats->render.count == 0) stats->first_frame = stats->last_frame;
    add(&stats->render, seconds);
}

static void print_timing(const char *indent, const char *name, const Timing *timing) {
    if (timing->count == 0) return;
    printf("%s%s: %.3f ms mean, %.3f ms worst\n", indent, name,
           timing->total / (double)timing->count * 1e3, timing->worst * 1e3);
}

void stats_print(const Stats *stats, const Timeline *timeline) {
    printf("ticks: %" PRIu64 "\n", stats->tick.count);
    print_timing("", "tick", &stats->tick);
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++)
        print_timing("  ", sim_phase_name(phase), &stats->phases[phase]);
    print_timing("  ", "history", &stats->history);

    print_timing("", "render", &stats->render);
    if (stats->render.count > 1) {
        double rate = (double)(stats->render.count - 1) / (stats->last_frame - stats->first_frame);
        double first_wait = stats->first_frame - stats->start;
        printf("frames: %" PRIu64 ", %.1f a second, the first after %.0f ms\n", stats->render.count,
               rate, first_wait * 1e3);
    }

    SimStats now = sim_stats(timeline_sim(timeline));
    printf("bodies: %zu\n", now.bodies);
    printf("memory: %.1f MB scene, %.1f MB history, %.1f MB process at its peak\n",
           (double)now.memory / MEGABYTE, (double)timeline_status(timeline).memory / MEGABYTE,
           (double)process_peak_memory() / MEGABYTE);
}
