// What history costs a scene, and how quickly it seeks. docs/rewind.md has the results.
//
//     bench_history SCENE.lua TICKS [ARGS...]
//
// The scene plays on one thread, with frames, random keys, a mouse that never rests and a click
// every ten seconds.
#include "base/math/rng.h"
#include "base/os/clock.h"
#include "script/script.h"
#include "timeline/timeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SEEKS = 200, SEEK_SECONDS = 5 }; // whichever comes first

typedef struct Times {
    double sum, worst;
    size_t count;
} Times;

typedef struct Results {
    size_t ticks;
    Times game, history, seeks;
    size_t most_memory, most_bodies, most_heap;
} Results;

static void add_time(Times *times, double seconds) {
    *times = (Times){times->sum + seconds, fmax(times->worst, seconds), times->count + 1};
}

// The linker makes this the engine's clock too: the thread's own time, without other processes'.
double __wrap_clock_now(void); // NOLINT(*-reserved-identifier,cert-dcl*)
double __wrap_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void keep_most(size_t *most, size_t value) {
    if (value > *most) *most = value;
}

static void give_input(Timeline *timeline, Rng *rng, size_t tick) {
    static const Key keys[] = {KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_SPACE};
    Vec2 point = {640 + 500 * sin((double)tick / 70), 360 + 300 * sin((double)tick / 45)};
    timeline_apply(timeline, &(Event){.type = EVENT_MOUSE, .point = point});
    if (tick % 300 == 0)
        timeline_apply(timeline, &(Event){EVENT_KEY, KEY_MOUSE1, .down = tick % 600 == 0});
    if (tick % 10 != 0) return;
    Event key = {.type = EVENT_KEY, .key = keys[rng_integer(rng, 0, COUNT_OF(keys) - 1)]};
    key.down = rng_unit(rng) < 0.5;
    timeline_apply(timeline, &key);
}

static Timeline *play(const TimelineOptions *options, Results *results) {
    Failure failure;
    Timeline *timeline = timeline_create(options, &failure);
    Rng rng = rng_seeded(1);
    for (size_t tick = 0; timeline && tick < results->ticks; tick++) {
        give_input(timeline, &rng, tick);
        double start = clock_now();
        if (!timeline_tick(timeline)) break;
        double whole = clock_now() - start;
        SimStats stats = sim_stats(timeline_sim(timeline));
        double game = 0;
        for (int phase = 0; phase < SIM_PHASE_COUNT; phase++) game += stats.seconds[phase];
        add_time(&results->game, game);
        add_time(&results->history, whole - game);
        keep_most(&results->most_memory, timeline_status(timeline).memory);
        keep_most(&results->most_bodies, stats.bodies);
        keep_most(&results->most_heap, stats.memory);
    }
    if (timeline && !timeline_error(timeline)) return timeline;
    (void)fprintf(stderr, "%s\n", timeline ? timeline_error(timeline)->message : failure.message);
    exit(1);
}

static void seek_at_random(Timeline *timeline, Results *results) {
    Rng rng = rng_seeded(2);
    while (results->seeks.count < SEEKS && results->seeks.sum < SEEK_SECONDS) {
        uint64_t tick = (uint64_t)rng_integer(&rng, 0, (int64_t)results->ticks);
        double start = clock_now();
        timeline_seek(timeline, tick);
        timeline_frame(timeline);
        add_time(&results->seeks, clock_now() - start);
    }
}

static void print_times(const char *name, Times times) {
    printf("  %-16s mean %7.3f ms, worst %7.3f ms\n", name, 1e3 * times.sum / (double)times.count,
           1e3 * times.worst);
}

static void report(const Results *results, TimelineStatus status) {
    printf("  up to %zu bodies in %.1f MB\n", results->most_bodies,
           (double)results->most_heap / (1 << 20));
    print_times("game a tick", results->game);
    print_times("history a tick", results->history);
    print_times("seek", results->seeks);
    printf("  history          at most %.1f MB; ticks %llu to %llu in %zu keyframes\n",
           (double)results->most_memory / (1 << 20), (unsigned long long)status.first_tick,
           (unsigned long long)status.last_tick, status.keyframes);
}

int main(int argc, char **argv) {
    char *slash = argc >= 3 ? strrchr(argv[1], '/') : NULL;
    long ticks = slash ? strtol(argv[2], NULL, 10) : 0;
    if (ticks <= 0) {
        (void)fputs("usage: bench_history FOLDER/SCENE.lua TICKS [ARGS...]\n", stderr);
        return 2;
    }
    *slash = '\0';
    TimelineOptions options = {.drawing = true};
    options.sim = (SimOptions){files_create((FileSource){.folder = argv[1]}),
                               slash + 1,
                               .seed = 1,
                               .argument_count = argc - 3,
                               .arguments = (const char *const *)argv + 3,
                               .threads = 1};
    Results results = {.ticks = (size_t)ticks};
    Timeline *timeline = play(&options, &results);
    seek_at_random(timeline, &results);
    puts(options.sim.main);
    report(&results, timeline_status(timeline));
    timeline_destroy(timeline);
    files_destroy(options.sim.files);
    return 0;
}
