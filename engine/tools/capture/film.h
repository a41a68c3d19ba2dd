// Turns a span of history into a GIF, a few frames at a time while the game plays on.
#pragma once

#include "render/render.h"
#include "timeline/timeline.h"

typedef struct Film Film;

// Of the ticks after `first`, up to `last`. NULL on failure.
Film *film_start(Timeline *timeline, Renderer *renderer, const char *path, uint64_t first,
                 uint64_t last, Failure *failure);
// Works for about `seconds`, and returns true while there is more to do.
bool film_run(Film *film, double seconds);
// From 0 to 1.
double film_progress(const Film *film);
// Does what is left, closes the file, and frees the film.
bool film_finish(Film *film, Failure *failure);
