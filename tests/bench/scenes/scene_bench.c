// bench_scene FOLDER FILE [ARGUMENTS...]
//
// Plays a scene on one thread and draws each tick offscreen, waiting for GL to finish. Prints the
// mean milliseconds of a whole frame, and of the tick alone.
#include "base/os/clock.h"
#include "platform/headless.h"
#include "render/render.h"
#include "script/script.h"
#include "sim/sim.h"

#include <stdio.h>

enum { WARM_UP = 20, FRAMES = 60 };

static bool play(Sim *sim, Renderer *renderer, Failure *failure) {
    bool playing = sim_start(sim, files_revision(sim_options(sim)->files));
    sim_set_drawing(sim, true);
    double ticking = 0, start = 0;
    for (int frame = -WARM_UP; playing && frame < FRAMES; frame++) {
        double before = clock_now();
        if (frame == 0) start = before;
        playing = sim_tick(sim);
        if (frame >= 0) ticking += clock_now() - before;
        const DrawList *list = sim_frame(sim);
        if (playing && !render_offscreen(renderer,
                                         &(RenderFrame){list->width, list->height, list,
                                                        sim_previous_frame(sim), 0.5},
                                         failure))
            return false;
    }
    if (!playing) return failure_set(failure, "%s", sim_error(sim)->message);
    printf("%.3f %.3f\n", (clock_now() - start) * 1000 / FRAMES, ticking * 1000 / FRAMES);
    return true;
}

int main(int argc, char **argv) {
    Failure failure = {"usage: bench_scene FOLDER FILE [ARGUMENTS...]"};
    if (argc >= 3 && headless_open(&failure)) {
        SimOptions options = {files_create((FileSource){.folder = argv[1]}),
                              argv[2],
                              .seed = 1,
                              .argument_count = argc - 3,
                              .arguments = (const char *const *)argv + 3,
                              .threads = 1};
        Sim *sim = sim_create(&options, &failure);
        if (sim && play(sim, render_create(), &failure)) return 0;
    }
    fprintf(stderr, "%s\n", failure.message);
    return 1;
}
