// How the editor turns a span of history into a video, a few frames at a time while the game plays
// on. The program hands it a FilmMaker, so the editor itself needs no encoder.
#pragma once

#include "render/render.h"
#include "timeline/timeline.h"

typedef struct Film Film;

typedef struct FilmMaker {
    // Of the ticks after `first`, up to `last`. NULL on failure.
    Film *(*start)(Timeline *timeline, Renderer *renderer, const char *path, uint64_t first,
                   uint64_t last, Failure *failure);
    // Works for about `seconds`, and returns true while there is more to do.
    bool (*run)(Film *film, double seconds);
    // From 0 to 1.
    double (*progress)(const Film *film);
    // Does what is left, closes the file, and frees the film.
    bool (*finish)(Film *film, Failure *failure);
} FilmMaker;
