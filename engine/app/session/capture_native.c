// Renders the frames that --screenshot and --gif ask for, and writes their files.
#include "app/session/capture.h"

#include "base/os/clock.h"
#include "base/os/disk.h"
#include "base/os/path.h"
#include "base/os/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool can_write(const char *path, Failure *failure) {
    Buffer folder = {0};
    path_parent(path, &folder);
    bool can = disk_is_writable(path) || disk_is_writable(folder.data);
    if (!can) failure_set(failure, "cannot write %s: %s", path, strerror(errno));
    buffer_free(&folder);
    return can;
}

// `orrery --gif game.lua`, with the picture's name forgotten, must not destroy the game.
static bool may_replace(const char *path, const char *ending, Failure *failure) {
    DiskStatus status = disk_status(path);
    bool has_contents = status.kind == DISK_FILE && status.size > 0;
    if (!has_contents || path_has_extension(path, ending)) return true;
    return failure_set(failure, "%s does not end in %s, so it will not be replaced by a picture",
                       path, ending);
}

bool capture_open(Capture *capture, const char *screenshot, const char *gif, Failure *failure) {
    *capture = (Capture){.screenshot = screenshot, .gif_path = gif, .last_progress = clock_now()};
    if (screenshot && !may_replace(screenshot, ".png", failure)) return false;
    if (screenshot && !can_write(screenshot, failure)) return false;
    if (!gif) return true;

    if (!may_replace(gif, ".gif", failure)) return false;
    capture->gif = gif_open(gif, failure);
    return capture->gif != NULL;
}

static bool take_picture(Capture *capture, Timeline *timeline, Failure *failure) {
    if (!capture->renderer) {
        capture->headless = headless_open(failure);
        if (!capture->headless) return false;
        capture->renderer = render_create();
    }

    if (!render_picture(capture->renderer, timeline_frame(timeline), &capture->picture, failure))
        return false;

    // A window reports its own renderer's problems.
    Failure problem;
    while (capture->headless && render_take_problem(capture->renderer, &problem))
        terminal_report("%s\n", problem.message);
    return true;
}

static void show_progress(Capture *capture, int64_t total) {
    if (!capture->headless || clock_now() - capture->last_progress < 1) return;
    capture->last_progress = clock_now();

    if (total > 0)
        terminal_report("%s: %.0f%%\n", capture->gif_path,
                        100.0 * (double)capture->ticks / (double)total);
    else
        terminal_report("%s: %" PRIu64 " frames; Ctrl-C ends it\n", capture->gif_path,
                        capture->frames);
}

static void add_frame(Capture *capture, Timeline *timeline, double seconds) {
    capture->has_failed = !take_picture(capture, timeline, &capture->failure) ||
                          !gif_add(capture->gif, &capture->picture, seconds, &capture->failure);
    capture->frames++;
}

void capture_tick(Capture *capture, Timeline *timeline, int64_t total) {
    if (!capture->gif || capture->has_failed) return;

    // A GIF cannot keep up with every tick, so take one in `stride`.
    int rate = sim_config(timeline_sim(timeline))->tick_rate;
    int stride = (rate + GIF_MAX_FRAME_RATE - 1) / GIF_MAX_FRAME_RATE;
    if (capture->ticks % stride == 0) add_frame(capture, timeline, (double)stride / rate);

    capture->ticks++;
    show_progress(capture, total);
}

static bool finish_gif(Capture *capture, Timeline *timeline, Failure *failure) {
    if (capture->frames == 0) add_frame(capture, timeline, 1);
    *failure = capture->failure;
    if (capture->has_failed) return false;

    Gif *gif = capture->gif;
    capture->gif = NULL;
    if (!gif_finish(gif, failure)) return false;

    terminal_report("%s: %" PRIu64 " frames\n", capture->gif_path, capture->frames);
    return true;
}

bool capture_finish(Capture *capture, Timeline *timeline, Failure *failure) {
    // A scene that never started has said why, and has no picture.
    if ((!capture->gif && !capture->screenshot) || !timeline_frame(timeline)) return true;
    if (capture->gif && !finish_gif(capture, timeline, failure)) return false;
    if (!capture->screenshot) return true;

    return take_picture(capture, timeline, failure) &&
           image_write_png(&capture->picture, capture->screenshot, failure);
}

void capture_close(Capture *capture) {
    if (capture->gif) gif_abandon(capture->gif);
    if (capture->headless) {
        render_destroy(capture->renderer);
        headless_close(capture->headless);
    }
    free(capture->picture.pixels);
    *capture = (Capture){0};
}
