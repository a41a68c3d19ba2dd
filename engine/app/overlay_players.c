// The overlay of an exported game: nothing, unless an error has stopped it.
#include "app/overlay.h"
#include "assets/font.h"
#include "script/script.h"

#include <stdlib.h>

enum { MARGIN = 24 };

typedef struct Notice {
    Window *window;
    Timeline *timeline;
    Font *font;
    DrawList list;
    Buffer text;
} Notice;

static bool has_stopped(const Notice *notice) {
    return timeline_status(notice->timeline).mode == TIMELINE_STOPPED;
}

static void destroy(void *self) {
    Notice *notice = self;
    font_close(notice->font);
    draw_free(&notice->list);
    buffer_free(&notice->text);
    free(notice);
}

static void attach(void *self, Timeline *timeline, bool from_gallery) {
    (void)from_gallery;
    ((Notice *)self)->timeline = timeline;
}

static bool event(void *self, const WindowEvent *offered) {
    const Notice *notice = self;
    if (!has_stopped(notice) || offered->type != WINDOW_KEY_DOWN || offered->key != KEY_ENTER)
        return false;
    timeline_apply(notice->timeline, &(Event){.type = EVENT_RESTART});
    return true;
}

static ToolsOutput frame(void *self, const ToolsTimings *timings) {
    (void)timings;
    Notice *notice = self;
    if (!has_stopped(notice)) return (ToolsOutput){0};
    buffer_clear(&notice->text);
    buffer_append_text(&notice->text, "The game has stopped. Press Enter to start it again.\n\n");
    script_error_format(timeline_error(notice->timeline), &notice->text);
    WindowSize size = window_size(notice->window);
    DrawText style = {.font = notice->font, .size = 16, .width = size.width - 2.0 * MARGIN};
    draw_begin(&notice->list, size.width, size.height);
    draw_rect(&notice->list, (DrawRect){0, 0, size.width, size.height}, 0, 0,
              (Color){14, 16, 26, 220});
    if (style.width > 0)
        draw_text(&notice->list, notice->text.data, notice->text.size, (Vec2){MARGIN, MARGIN},
                  &style, COLOR_WHITE);
    return (ToolsOutput){.overlay = &notice->list};
}

Overlay overlay_for_players(Window *window, Renderer *renderer) {
    (void)renderer;
    Notice *notice = memory_zeroed(sizeof *notice);
    notice->window = window;
    notice->font = font_open_sans();
    return (Overlay){{notice}, destroy, attach, event, frame};
}
