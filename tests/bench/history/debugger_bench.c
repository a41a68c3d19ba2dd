// bench_debugger SCENE.lua: plays for a minute with random keys, and then times the debugger in the
// thread's CPU time: a why whose change is a minute back, and steps back by one line.
#include "base/math/rng.h"
#include "base/os/path.h"
#include "script/script.h"
#include "timeline/debugger.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { TICKS = 3600, STEPS = 200 };

static double cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Searches, and looks at the locals there, as the window does. Returns the milliseconds.
static double go(Timeline *timeline, Moment *moment, const Goal *goal) {
    double start = cpu_milliseconds();
    Search *search = search_create(*moment, goal);
    SearchState state = SEARCH_RUNNING;
    while (state == SEARCH_RUNNING) state = search_run(search, timeline, 0.025, UINT64_MAX);
    if (state == SEARCH_FOUND) *moment = search_finding(search)->moment;
    search_destroy(search);

    timeline_seek(timeline, moment->tick);
    View view = {0};
    Failure failure;
    Look look = {.queries = &(InspectQuery){.path = "l1"}, .count = 1, .keeps_frame = true};
    bool has_looked = timeline_look(timeline, *moment, &look, &view, &failure);
    buffer_free(&view.encoded);
    return state == SEARCH_FOUND && has_looked ? cpu_milliseconds() - start : NAN;
}

static void play(Timeline *timeline) {
    static const char *const KEYS[] = {"left", "right", "space", "mouse1"};
    Rng rng = rng_seeded(1);
    for (int tick = 0; tick < TICKS; tick++) {
        Event key = {.type = EVENT_KEY,
                     .key = key_find(KEYS[rng_integer(&rng, 0, COUNT_OF(KEYS) - 1)]),
                     .down = rng_integer(&rng, 0, 1)};
        if (tick % 10 == 0) timeline_apply(timeline, &key);
        timeline_tick(timeline);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: bench_debugger SCENE.lua\n", stderr) != 0;
    Buffer folder = {0};
    path_parent(argv[1], &folder);
    Files *files = files_create((FileSource){.folder = folder.data});
    TimelineOptions options = {
        .sim = {.files = files, .main = path_name(argv[1]), .seed = 1, .threads = 1},
        .drawing = true,
        .is_scripted = true};
    Failure failure;
    Timeline *timeline = timeline_create(&options, &failure);
    if (!timeline) return fputs(failure.message, stderr) != 0;

    // The mouse moves only once, and stays where it is even if the game restarts.
    timeline_apply(timeline, &(Event){.type = EVENT_MOUSE, .point = {300, 200}});
    play(timeline);
    if (timeline_error(timeline)) return fputs(timeline_error(timeline)->message, stderr) != 0;

    // The steps come first, and without the waypoints that idle frames would have made.
    Moment end = {.tick = timeline_status(timeline).tick, .stop = MOMENT_END};
    Moment moment = end;
    Goal step = {.is_backwards = true, .is_step = true, .line_depth = INT32_MAX};
    double total = 0;
    double worst = 0;
    for (int i = 0; i < STEPS; i++) {
        if (i % 10 == 0) moment = (Moment){.tick = end.tick - (uint64_t)i * 17, .stop = MOMENT_END};
        double time = go(timeline, &moment, &step);
        total += time;
        worst = fmax(worst, time);
    }

    timeline_seek(timeline, end.tick);
    const char *subject = "input.mouse_screen";
    double why =
        go(timeline, &end, &(Goal){.is_backwards = true, .watches = &subject, .watch_count = 1});
    printf("%s: why %.0f ms, to tick %d; a step back %.1f ms, at worst %.1f\n", path_name(argv[1]),
           why, (int)end.tick, total / STEPS, worst);

    timeline_destroy(timeline);
    files_destroy(files);
    buffer_free(&folder);
    return 0;
}
