// The author's overlay: adapts the tools to the Overlay interface.
#include "app/player/overlay.h"
#include "tools/capture/film.h"

static void on_print(void *self, const char *text, size_t size) {
    tools_print(self, text, size);
}

static void on_note(void *self, NoteKind kind, const char *text) {
    tools_note(self, kind, text);
}

static void on_error(void *self, const ScriptError *error) {
    tools_error(self, error);
}

static void destroy(void *self) {
    tools_destroy(self);
}

static void attach(void *self, Timeline *timeline, bool from_gallery) {
    if (timeline)
        tools_attach(self, timeline, from_gallery);
    else
        tools_detach(self);
}

static bool event(void *self, const WindowEvent *offered) {
    return tools_event(self, offered);
}

static ToolsOutput frame(void *self, const ToolsTimings *timings) {
    return tools_frame(self, timings);
}

static double speed(void *self) {
    return tools_speed(self);
}

static void ticked(void *self) {
    tools_ticked(self);
}

static void work(void *self, double seconds) {
    tools_work(self, seconds);
}

Overlay overlay_for_authors(Window *window, Renderer *renderer) {
    return (Overlay){
        .listener = {.context = tools_create(window, renderer, &gif_film_maker),
                     .print = on_print,
                     .note = on_note,
                     .error = on_error},
        .destroy = destroy,
        .attach = attach,
        .event = event,
        .frame = frame,
        .speed = speed,
        .ticked = ticked,
        .work = work,
    };
}
