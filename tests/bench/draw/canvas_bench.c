// bench_canvas FOLDER FILE TICKS
//
// What a canvas with a long history costs to draw, to keep and to seek in. Times are CPU
// milliseconds over all threads, and include rendering the frame offscreen.
#include "base/math/rng.h"
#include "platform/headless.h"
#include "render/render.h"
#include "timeline/timeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SAMPLES = 60, TICKS_PER_FRAME = 120 };

typedef struct Bench {
    Timeline *timeline;
    Renderer *renderer;
    uint64_t ticks;
    Rng rng;
} Bench;

static void render(const Bench *bench) {
    const DrawList *list = timeline_frame(bench->timeline);
    RenderFrame frame = {.width = list->width, .height = list->height, .scene = list, .alpha = 1};
    if (!render_offscreen(bench->renderer, &frame, &(Failure){0})) exit(1);
}

static uint64_t tick_of(const Bench *bench) {
    return timeline_status(bench->timeline).tick;
}

static void play(Bench *bench) {
    if (!timeline_tick(bench->timeline)) exit(1);
}

static void step_back(Bench *bench) {
    timeline_seek(bench->timeline, tick_of(bench) - 1);
}

static void seek_anywhere(Bench *bench) {
    timeline_seek(bench->timeline, (uint64_t)rng_integer(&bench->rng, 1, (int64_t)bench->ticks));
}

static void lose_textures(Bench *bench) {
    timeline_seek(bench->timeline, bench->ticks);
    render_destroy(bench->renderer);
    bench->renderer = render_create();
}

static void measure(Bench *bench, const char *name, void (*action)(Bench *), int samples) {
    double sum = 0;
    double worst = 0;
    int most_paints = 0;
    for (int i = 0; i < samples; i++) {
        clock_t start = clock();
        action(bench);
        render(bench);
        double time = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;

        sum += time;
        worst = fmax(worst, time);
        int paints = render_canvas_paints(bench->renderer);
        if (paints > most_paints) most_paints = paints;
    }
    printf("%-24s mean %6.1f ms, worst %6.1f ms, at most %d paints drawn\n", name, sum / samples,
           worst, most_paints);
}

static void run(Bench *bench) {
    play(bench);
    render(bench);
    measure(bench, "a frame at the start", play, SAMPLES);

    // Most frames on the way are skipped, which changes nothing that is kept.
    while (tick_of(bench) + SAMPLES < bench->ticks) {
        play(bench);
        if (tick_of(bench) % TICKS_PER_FRAME == 0) render(bench);
    }
    render(bench);
    measure(bench, "a frame at the end", play, SAMPLES);
    printf("heap %.1f MB, history %.1f MB\n",
           (double)sim_stats(timeline_sim(bench->timeline)).memory / (1 << 20),
           (double)timeline_status(bench->timeline).memory / (1 << 20));

    measure(bench, "a step back", step_back, SAMPLES);
    measure(bench, "a seek anywhere", seek_anywhere, SAMPLES);
    measure(bench, "the end, from nothing", lose_textures, 1);
}

int main(int argc, char **argv) {
    Failure failure = {"usage: bench_canvas FOLDER FILE TICKS"};
    long ticks = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    Headless *headless = ticks > 3L * SAMPLES ? headless_open(&failure) : NULL;
    Files *files = headless ? files_create((FileSource){.folder = argv[1]}) : NULL;
    TimelineOptions options = {.drawing = true};
    if (files) options.sim = (SimOptions){.files = files, .main = argv[2], .seed = 1, .threads = 1};
    Timeline *timeline = files ? timeline_create(&options, &failure) : NULL;
    if (!timeline) {
        (void)fprintf(stderr, "%s\n", failure.message);
        return 2;
    }

    Bench bench = {timeline, render_create(), (uint64_t)ticks, rng_seeded(1)};
    run(&bench);
    render_destroy(bench.renderer);
    timeline_destroy(timeline);
    files_destroy(files);
    headless_close(headless);
    return 0;
}
