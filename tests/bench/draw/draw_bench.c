// bench_draw FOLDER FILE [ARGUMENTS...]
//
// Plays a scene and draws each tick offscreen at its own size, waiting for GL to finish. Prints the
// median milliseconds a frame, the CPU milliseconds a frame over all threads, and the draw
// calls. A frame is all of the tick but its physics, and the rendering.
//
// With ORRERY_BENCH_GL set, crowds go through GL even when it is in software. ORRERY_BENCH_TICKS
// is the number of ticks to play first.
#include "base/os/clock.h"
#include "platform/headless.h"
#include "render/render.h"
#include "script/script.h"
#include "sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP = 3, FRAMES = 31, CELL = 16, SHEET = 4 * CELL };

// Gives the scene "sheet.png": sixteen discs, four by four.
static bool add_sheet(Files *files, Failure *failure) {
    Color pixels[SHEET * SHEET];
    for (int i = 0; i < SHEET * SHEET; i++) {
        int x = i % SHEET % CELL, y = i / SHEET % CELL;
        pixels[i] = color_rgb(1, 1, 1, CELL / 2.0 - hypot(x - 7.5, y - 7.5));
    }
    Buffer png = {0};
    image_encode_png(&(Bitmap){SHEET, SHEET, (uint8_t *)pixels}, &png);
    bool added = files_edit(files, "sheet.png", png.data, png.size, failure);
    buffer_free(&png);
    return added;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool scene_failed(const Sim *sim, Failure *failure) {
    const ScriptError *error = sim_error(sim);
    return failure_set(failure, "%s:%d: %s", error->file, error->line, error->message);
}

static bool measure(Sim *sim, Renderer *renderer, Failure *failure) {
    const char *ticks = getenv("ORRERY_BENCH_TICKS");
    bool playing = sim_start(sim, files_revision(sim_options(sim)->files));
    for (long left = ticks ? strtol(ticks, NULL, 10) : 0; playing && left > 0; left--)
        playing = sim_tick(sim);
    if (!playing) return scene_failed(sim, failure);
    sim_set_drawing(sim, true);
    double times[FRAMES], cpu = 0;
    for (int frame = -WARM_UP; frame < FRAMES; frame++) {
        double start = clock_now();
        clock_t cpu_start = clock();
        if (!sim_tick(sim)) return scene_failed(sim, failure);
        double physics = sim_stats(sim).seconds[SIM_PHASE_PHYSICS];
        double in_physics = (double)(clock() - cpu_start) * physics / (clock_now() - start);
        const DrawList *list = sim_frame(sim);
        RenderFrame between = {list->width, list->height, list, sim_previous_frame(sim), 0.5};
        if (!render_offscreen(renderer, &between, failure)) return false;
        if (frame < 0) continue;
        times[frame] = clock_now() - start - physics;
        cpu += ((double)(clock() - cpu_start) - in_physics) / CLOCKS_PER_SEC;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%.2f %.2f %d\n", times[FRAMES / 2] * 1000, cpu * 1000 / FRAMES,
           render_draw_calls(renderer));
    return true;
}

int main(int argc, char **argv) {
    Failure failure = {"usage: bench_draw FOLDER FILE [ARGUMENTS...]"};
    Headless *headless = argc >= 3 ? headless_open(&failure) : NULL;
    if (!headless) {
        fprintf(stderr, "%s\n", failure.message);
        return 2;
    }
    Renderer *renderer = render_create();
    if (getenv("ORRERY_BENCH_GL")) render_set_software(renderer, false);
    Files *files = files_create((FileSource){.folder = argv[1]});
    SimOptions options = {files,
                          argv[2],
                          .seed = 1,
                          .argument_count = argc - 3,
                          .arguments = (const char *const *)argv + 3,
                          .threads = 1};
    Sim *sim = add_sheet(files, &failure) ? sim_create(&options, &failure) : NULL;
    bool measured = sim && measure(sim, renderer, &failure);
    if (!measured) fprintf(stderr, "%s\n", failure.message);
    sim_destroy(sim);
    files_destroy(files);
    render_destroy(renderer);
    headless_close(headless);
    return !measured;
}
