// Simulates a clip again, renders its frames offscreen, and hands them to the GIF encoder.
#include "tools/capture/film.h"

#include "tools/capture/gif.h"

#include <stdlib.h>

// Small enough to post, and to make between two frames.
enum { LONGEST_SIDE = 640, FRAME_RATE = 30 };

struct Film {
    Renderer *renderer;
    Clip *clip;
    Gif *gif;
    Bitmap picture;
    uint64_t first, last, reached;
    double frame_seconds;
    bool is_done, has_failed;
    Failure failure;
};

static Film *film_start(Timeline *timeline, Renderer *renderer, const char *path, uint64_t first,
                        uint64_t last, Failure *failure) {
    int tick_rate = sim_config(timeline_sim(timeline))->tick_rate;
    int stride = (tick_rate + FRAME_RATE - 1) / FRAME_RATE;
    Clip *clip = first < last ? clip_create(timeline, first, last, stride) : NULL;
    if (!clip) {
        failure_set(failure, "nothing has been played yet");
        return NULL;
    }

    Gif *gif = gif_open(path, failure);
    if (!gif) {
        clip_destroy(clip);
        return NULL;
    }

    Film *film = memory_zeroed(sizeof *film);
    *film = (Film){
        .renderer = renderer,
        .clip = clip,
        .gif = gif,
        .first = first,
        .last = last,
        .reached = first,
        .frame_seconds = (double)stride / tick_rate,
    };
    return film;
}

static void add_frame(void *context, uint64_t tick, const DrawList *list) {
    Film *film = context;
    film->reached = tick;
    if (film->has_failed) return;

    double scale = fmin(1, LONGEST_SIDE / fmax(list->width, list->height));
    RenderFrame frame = {
        .width = (int)ceil(list->width * scale),
        .height = (int)ceil(list->height * scale),
        .scene = list,
        .alpha = 1,
    };
    film->has_failed =
        !render_frame_picture(film->renderer, &frame, &film->picture, &film->failure) ||
        !gif_add(film->gif, &film->picture, film->frame_seconds, &film->failure);
}

static bool film_run(Film *film, double seconds) {
    if (!film->has_failed && clip_run(film->clip, seconds, add_frame, film)) return true;
    film->is_done = true;
    return false;
}

static double film_progress(const Film *film) {
    if (film->is_done) return 1;
    return (double)(film->reached - film->first) / (double)(film->last - film->first);
}

static bool film_finish(Film *film, Failure *failure) {
    while (film_run(film, 1)) {
    }

    bool is_saved = !film->has_failed && gif_finish(film->gif, failure);
    if (film->has_failed) {
        *failure = film->failure;
        gif_abandon(film->gif);
    }

    clip_destroy(film->clip);
    free(film->picture.pixels);
    free(film);
    return is_saved;
}

const FilmMaker gif_film_maker = {
    .start = film_start,
    .run = film_run,
    .progress = film_progress,
    .finish = film_finish,
};
