// The overlay of an exported game on the web. The page shows it, so that it has buttons to tap and
// an error scrolls on a small screen.
#include "app/cli/options.h"
#include "app/cli/report.h"
#include "app/player/overlay.h"
#include "app/session/page.h"
#include "app/session/playtest.h"
#include "script/script.h"

#include <emscripten.h>
#include <stdlib.h>

typedef enum State { STATE_PLAYING, STATE_STOPPED, STATE_NO_GRAPHICS } State;

typedef struct Notice {
    Timeline *timeline;
    State shown;
    bool has_lost_graphics, from_gallery;
    ToolsRequest request;
} Notice;

static bool has_stopped(const Notice *notice) {
    return timeline_status(notice->timeline).mode == TIMELINE_STOPPED;
}

EMSCRIPTEN_KEEPALIVE void page_on_restart(void *notice) {
    ((Notice *)notice)->request = TOOLS_NEW_RUN;
}

EMSCRIPTEN_KEEPALIVE void page_on_gallery(void *notice) {
    ((Notice *)notice)->request = TOOLS_GALLERY;
}

EMSCRIPTEN_KEEPALIVE void page_on_save_recording(void *notice) {
    Buffer outcome = {0};
    playtest_save(((Notice *)notice)->timeline, &outcome);
    report(STATUS_FINE, "%s", outcome.data);
    page_remark(outcome.data);
    buffer_free(&outcome);
}

static void attach(void *self, Timeline *timeline, bool from_gallery) {
    Notice *notice = self;
    notice->timeline = timeline;
    notice->from_gallery = from_gallery;
    notice->request = TOOLS_NOTHING;

    // The next run may stop at once, with another error.
    notice->shown = STATE_PLAYING;
    if (timeline) page_started(notice, from_gallery);
}

static bool event(void *self, const WindowEvent *offered) {
    Notice *notice = self;
    if (offered->type == WINDOW_GRAPHICS_LOST) notice->has_lost_graphics = true;
    if (offered->type == WINDOW_GRAPHICS_RESTORED) notice->has_lost_graphics = false;

    bool is_press = offered->type == WINDOW_KEY_DOWN && !offered->repeat;
    if (offered->key == KEY_F8) {
        if (is_press) page_on_save_recording(notice);
        return true;
    }

    if (notice->from_gallery && overlay_is_gallery_key(offered)) {
        notice->request = TOOLS_GALLERY;
        return true;
    }

    if (!has_stopped(notice) || !is_press || offered->key != KEY_ENTER) return false;
    page_on_restart(notice);
    return true;
}

static void show_state(Notice *notice) {
    State state = notice->has_lost_graphics ? STATE_NO_GRAPHICS : STATE_PLAYING;
    if (has_stopped(notice)) state = STATE_STOPPED;
    if (state == notice->shown) return;
    notice->shown = state;

    if (state == STATE_PLAYING) {
        page_playing();
    } else if (state == STATE_NO_GRAPHICS) {
        page_lost_graphics();
    } else {
        Buffer error = {0};
        script_error_format(timeline_error(notice->timeline), &error);
        page_stopped(buffer_text(&error));
        buffer_free(&error);
    }
}

static ToolsOutput frame(void *self, const ToolsTimings *timings) {
    (void)timings;
    Notice *notice = self;
    ToolsRequest request = notice->request;
    notice->request = TOOLS_NOTHING;
    if (request != TOOLS_NOTHING) return (ToolsOutput){.request = request};

    show_state(notice);
    return (ToolsOutput){0};
}

Overlay overlay_for_players(Window *window, Renderer *renderer) {
    (void)window, (void)renderer;
    return (Overlay){
        .listener = {.context = memory_zeroed(sizeof(Notice))},
        .destroy = free,
        .attach = attach,
        .event = event,
        .frame = frame,
    };
}
