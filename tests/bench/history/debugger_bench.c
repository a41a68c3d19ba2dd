// bench_debugger SCENE.lua: plays for a minute with random keys, and then times the debugger in the
// thread's CPU time: whys whose change is a minute back, and steps back by one line.
// With `scan` after the scene, it also times a why that has to simulate the whole minute.
#include "base/math/rng.h"
#include "base/os/path.h"
#include "script/script.h"
#include "timeline/debugger.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TICKS = 3600, STEPS = 200 };

// Things to ask about, each of which last changes half a second in. Some are then assigned the same
// value on every tick, beside others that keep changing.
static const char PLANT[] =
    "bench_score, bench = 0, { flag = false, list = {}, ticks = 0 }\n"
    "bench_body = world.circle { x = -900, y = -900, vx = 60, fixed = true, solid = false }\n"
    "bench_gone = world.circle { x = -900, y = -800, fixed = true, solid = false }\n"
    "timer.every(1 / 60, function()\n"
    "  bench.ticks, bench_body.age = bench.ticks + 1, bench.ticks\n"
    "  local is_late = bench.ticks >= 30\n"
    "  bench.flag, bench.aim = is_late, vec(is_late and 1 or 0, 0)\n"
    "  bench_body.radius, bench_body.vx = is_late and 4 or 3, is_late and 0 or 60\n"
    "  bench_body.y = bench_body.y - bench.ticks % 2\n"
    "  if bench.ticks ~= 30 then return end\n"
    "  bench_score, bench.list[1], bench_body.hp = 1, 'sword', 2\n"
    "  bench_gone:remove()\n"
    "end)";

// A scene that restarts loses what was planted, and then only the first goes back a whole minute.
static const char *const SUBJECTS[] = {
    "input.mouse_screen", "bench_score",       "bench.flag",   "bench.aim",  "#bench.list",
    "bench_body.hp",      "bench_body.radius", "bench_body.x", "bench_gone", "bench_score > 0",
};
// No stamp accounts for a call of `select`.
static const char SCANNED_SUBJECT[] = "select(1, input.mouse_screen)";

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
    StopView view = {0};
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

typedef struct Answer {
    const char *subject;
    double milliseconds;
    uint64_t tick;
} Answer;

static Answer ask_why(Timeline *timeline, Moment from, const char *subject) {
    timeline_seek(timeline, from.tick);
    Goal goal = {.is_backwards = true, .watches = &subject, .watch_count = 1};
    double milliseconds = go(timeline, &from, &goal);
    return (Answer){.subject = subject, .milliseconds = milliseconds, .tick = from.tick};
}

static Answer slowest_why(Timeline *timeline, Moment from) {
    Answer slowest = {0};
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++) {
        Answer answer = ask_why(timeline, from, SUBJECTS[i]);
        if (isnan(answer.milliseconds)) return answer;
        if (answer.milliseconds > slowest.milliseconds) slowest = answer;
    }
    return slowest;
}

int main(int argc, char **argv) {
    if (argc < 2) return fputs("usage: bench_debugger SCENE.lua [scan]\n", stderr) != 0;
    bool scans = argc > 2 && strcmp(argv[2], "scan") == 0;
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
    if (!timeline_apply(timeline, &(Event){.type = EVENT_EVAL, .text = PLANT})) return 1;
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

    Answer why = slowest_why(timeline, end);
    printf("%s: a step back %.1f ms, at worst %.1f; the slowest why %.0f ms (%s, to tick %d)",
           path_name(argv[1]), total / STEPS, worst, why.milliseconds, why.subject, (int)why.tick);
    if (scans) printf("; a scan %.0f ms", ask_why(timeline, end, SCANNED_SUBJECT).milliseconds);
    putchar('\n');

    timeline_destroy(timeline);
    files_destroy(files);
    buffer_free(&folder);
    return 0;
}
