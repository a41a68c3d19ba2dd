// The overlay of an exported game: nothing, unless an error has stopped it or its player has just
// saved a recording.
#include "app/cli/options.h"
#include "app/cli/report.h"
#include "app/player/overlay.h"
#include "app/session/playtest.h"
#include "assets/font.h"
#include "base/os/clock.h"
#include "script/script.h"

#include <stdlib.h>

enum { MARGIN = 24, TEXT_SIZE = 16, REMARK_SECONDS = 5 };

static const Color BACKDROP = {.r = 14, .g = 16, .b = 26, .a = 220};

typedef struct Notice {
    Window *window;
    Timeline *timeline;
    Font *font;
    DrawList list;
    Buffer text, remark;
    double remark_end;
    bool from_gallery;
    ToolsRequest request;
} Notice;

static bool has_stopped(const Notice *notice) {
    return timeline_status(notice->timeline).mode == TIMELINE_STOPPED;
}

static void destroy(void *self) {
    Notice *notice = self;
    font_close(notice->font);
    draw_free(&notice->list);
    buffer_free(&notice->text);
    buffer_free(&notice->remark);
    free(notice);
}

static void attach(void *self, Timeline *timeline, bool from_gallery) {
    Notice *notice = self;
    notice->timeline = timeline;
    notice->from_gallery = from_gallery;
    notice->request = TOOLS_NOTHING;
}

static void save_recording(Notice *notice) {
    playtest_save(notice->timeline, &notice->remark);
    report(STATUS_FINE, "%s", notice->remark.data);
    notice->remark_end = clock_now() + REMARK_SECONDS;
}

static bool event(void *self, const WindowEvent *offered) {
    Notice *notice = self;
    bool is_press = offered->type == WINDOW_KEY_DOWN && !offered->repeat;
    if (offered->key == KEY_F8) {
        if (is_press) save_recording(notice);
        return true;
    }

    if (notice->from_gallery && overlay_is_gallery_key(offered)) {
        notice->request = TOOLS_GALLERY;
        return true;
    }

    if (!has_stopped(notice) || !is_press || offered->key != KEY_ENTER) return false;
    notice->request = TOOLS_NEW_RUN;
    return true;
}

static void compose_text(Notice *notice) {
    Buffer *text = &notice->text;
    buffer_clear(text);
    if (clock_now() < notice->remark_end) buffer_append_text(text, notice->remark.data);
    if (has_stopped(notice)) {
        buffer_printf(text,
                      "%sThe game has stopped. F8 saves a recording for its author, and Enter "
                      "starts it again.\n\n",
                      text->size > 0 ? "\n\n" : "");
        script_error_format(timeline_error(notice->timeline), text);
    }
}

static ToolsOutput frame(void *self, const ToolsTimings *timings) {
    (void)timings;
    Notice *notice = self;
    ToolsRequest request = notice->request;
    notice->request = TOOLS_NOTHING;
    if (request != TOOLS_NOTHING) return (ToolsOutput){.request = request};

    compose_text(notice);
    const Buffer *text = &notice->text;
    WindowSize size = window_size(notice->window);
    DrawText style = {.font = notice->font, .size = TEXT_SIZE, .width = size.width - 2.0 * MARGIN};
    if (text->size == 0 || style.width <= 0) return (ToolsOutput){0};

    // An error covers the whole window, and a remark only a strip at the top.
    double height = has_stopped(notice) ? size.height : 2 * MARGIN + 2 * TEXT_SIZE;
    DrawRect panel = {.width = size.width, .height = height};
    draw_begin(&notice->list, size.width, size.height);
    draw_rect(&notice->list, panel, 0, 0, BACKDROP);
    draw_text(&notice->list, text->data, text->size, (Vec2){MARGIN, MARGIN}, &style, COLOR_WHITE);
    return (ToolsOutput){.overlay = &notice->list};
}

Overlay overlay_for_players(Window *window, Renderer *renderer) {
    (void)renderer;
    Notice *notice = memory_zeroed(sizeof *notice);
    notice->window = window;
    notice->font = font_open_sans();

    return (Overlay){
        .listener = {.context = notice},
        .destroy = destroy,
        .attach = attach,
        .event = event,
        .frame = frame,
    };
}
