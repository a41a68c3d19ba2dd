#include "tools/capture.h"

#include "tools/gif.h"

#include <stdlib.h>

// Small enough to post, and to make between two frames.
enum { LONGEST_SIDE = 640, FRAME_RATE = 30 };

struct Capture {
    Renderer *renderer;
    Clip *clip;
    Gif *gif;
    Bitmap picture;
    uint64_t first, last, reached;
    double frame_seconds;
    bool is_done, has_failed;
    Failure failure;
};

Capture *capture_start(Timeline *timeline, Renderer *renderer, const char *path, uint64_t first,
                       uint64_t last, Failure *failure) {
    int tick_rate = sim_config(timeline_sim(timeline))->tick_rate;
    int stride = (tick_rate + FRAME_RATE - 1) / FRAME_RATE;
    Clip *clip = first < last ? clip_create(timeline, first, last, stride) : NULL;
    if (!clip) failure_set(failure, "nothing has been played yet");
    Gif *gif = clip ? gif_open(path, failure) : NULL;
    if (!gif) {
        clip_destroy(clip);
        return NULL;
    }
    Capture *capture = memory_zeroed(sizeof *capture);
    *capture = (Capture){renderer,     clip,         gif,
                         .first = first, .last = last, .reached = first,
                         .frame_seconds = (double)stride / tick_rate};
    return capture;
}

static void add_frame(void *context, uint64_t tick, const DrawList *list) {
    Capture *capture = context;
    capture->reached = tick;
    if (capture->has_failed) return;
    double scale = fmin(1, LONGEST_SIDE / fmax(list->width, list->height));
    RenderFrame frame = {(int)ceil(list->width * scale), (int)ceil(list->height * scale), list,
                         .alpha = 1};
    capture->has_failed =
        !render_frame_picture(capture->renderer, &frame, &capture->picture, &capture->failure) ||
        !gif_add(capture->gif, &capture->picture, capture->frame_seconds, &capture->failure);
}

bool capture_run(Capture *capture, double seconds) {
    if (!capture->has_failed && clip_run(capture->clip, seconds, add_frame, capture)) return true;
    capture->is_done = true;
    return false;
}

double capture_progress(const Capture *capture) {
    if (capture->is_done) return 1;
    return (double)(capture->reached - capture->first) / (double)(capture->last - capture->first);
}

bool capture_finish(Capture *capture, Failure *failure) {
    while (capture_run(capture, 1)) {
    }
    bool is_saved = !capture->has_failed && gif_finish(capture->gif, failure);
    if (capture->has_failed) {
        *failure = capture->failure;
        gif_abandon(capture->gif);
    }
    clip_destroy(capture->clip);
    free(capture->picture.pixels);
    free(capture);
    return is_saved;
}
