// bench_steering FOLDER [COUNT [TICKS]]
//
// Plays FOLDER/crowd.lua twice over, steering with numbers and with vecs, by turns. Prints the mean
// CPU time of a tick's script phase, which includes all the garbage collector's work.
#include "script/script.h"
#include "sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP = 20, TICKS_A_TURN = 10, STYLE_COUNT = 2 };

// The linker puts this in the place of clock_now, so the phases are timed in CPU time.
double __wrap_clock_now(void);  // NOLINT(bugprone-reserved-identifier)
double __wrap_clock_now(void) { // NOLINT(bugprone-reserved-identifier)
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static double play(Sim *sim, int ticks) {
    double seconds = 0;
    for (int tick = 0; tick < ticks; tick++) {
        if (!sim_tick(sim)) fail(sim_error(sim)->message);
        seconds += sim_stats(sim).seconds[SIM_PHASE_SCRIPT];
    }
    return seconds;
}

static Sim *start(const char *folder, const char *style, const char *count) {
    const char *arguments[] = {style, count};
    SimOptions options = {
        .files = files_create((FileSource){.folder = folder}),
        .main = "crowd.lua",
        .seed = 1,
        .argument_count = 2,
        .arguments = arguments,
        .threads = 1,
    };

    Failure failure;
    Sim *sim = sim_create(&options, &failure);
    if (!sim) fail(failure.message);
    if (!sim_start(sim, files_revision(options.files))) fail(sim_error(sim)->message);
    play(sim, WARM_UP);
    return sim;
}

int main(int argc, char **argv) {
    if (argc < 2) fail("usage: bench_steering FOLDER [COUNT [TICKS]]");
    const char *count = argc > 2 ? argv[2] : "10000";
    long ticks = argc > 3 ? strtol(argv[3], NULL, 10) : 300;
    Sim *sims[STYLE_COUNT] = {start(argv[1], "numbers", count), start(argv[1], "vecs", count)};

    double seconds[STYLE_COUNT] = {0};
    int played = 0;
    for (; played < ticks; played += TICKS_A_TURN)
        for (int style = 0; style < STYLE_COUNT; style++)
            seconds[style] += play(sims[style], TICKS_A_TURN);

    printf("%s bodies: numbers %.3f ms, vecs %.3f ms, ratio %.2f\n", count,
           seconds[0] * 1000 / played, seconds[1] * 1000 / played, seconds[1] / seconds[0]);
    return EXIT_SUCCESS;
}
