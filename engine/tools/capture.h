// Turns a span of history into a GIF, a few frames at a time while the game plays on.
#pragma once

#include "render/render.h"
#include "timeline/timeline.h"

typedef struct Capture Capture;

// Of the ticks after `first`, up to `last`. NULL on failure.
Capture *capture_start(Timeline *timeline, Renderer *renderer, const char *path, uint64_t first,
                       uint64_t last, Failure *failure);
// Works for about `seconds`, and returns true while there is more to do.
bool capture_run(Capture *capture, double seconds);
// From 0 to 1.
double capture_progress(const Capture *capture);
// Does what is left, closes the file, and frees the capture.
bool capture_finish(Capture *capture, Failure *failure);
