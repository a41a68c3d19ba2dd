// The pictures that --screenshot and --gif ask for: the scene at its own size, without the tools.
#pragma once

#include "platform/headless.h"
#include "render/render.h"
#include "timeline/timeline.h"
#include "tools/capture/gif.h"

typedef struct Capture {
    // A window lends its own. Otherwise a headless one is made, only if a picture is wanted.
    Renderer *renderer;
    Headless *headless;
    const char *screenshot, *gif_path;
    Gif *gif;
    Bitmap picture;
    uint64_t ticks, frames;
    double last_progress;
    bool has_failed;
    Failure failure;
} Capture;

// Either path may be NULL. One that cannot be written is refused now, rather than after the run.
bool capture_open(Capture *capture, const char *screenshot, const char *gif, Failure *failure);
// Call after each tick. `total` is how many there will be, or 0 if that is not known.
void capture_tick(Capture *capture, Timeline *timeline, int64_t total);
bool capture_finish(Capture *capture, Timeline *timeline, Failure *failure);
void capture_close(Capture *capture);
