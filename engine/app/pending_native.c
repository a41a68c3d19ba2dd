// Stands in for engine/tools until it has these.
#include "tools/gif.h"
#include "tools/tools.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
Tools *tools_create(Window *window, Renderer *renderer) {
    return NULL;
}
void tools_destroy(Tools *tools) {}
void tools_attach(Tools *tools, Timeline *timeline, bool from_gallery) {}
void tools_detach(Tools *tools) {}
bool tools_event(Tools *tools, const WindowEvent *event) {
    return false;
}
void tools_print(Tools *tools, const char *text, size_t size) {}
void tools_note(Tools *tools, NoteKind kind, const char *text) {}
void tools_error(Tools *tools, const ScriptError *error) {}
void tools_ticked(Tools *tools) {}
double tools_speed(const Tools *tools) {
    return 1;
}
ToolsOutput tools_frame(Tools *tools, const ToolsTimings *timings) {
    return (ToolsOutput){0};
}
void tools_work(Tools *tools, double seconds) {}
Gif *gif_open(const char *path, Failure *failure) {
    failure_set(failure, "no GIF writer");
    return NULL;
}
bool gif_add(Gif *gif, const Bitmap *picture, double seconds, Failure *failure) {
    return false;
}
bool gif_finish(Gif *gif, Failure *failure) {
    return false;
}
void gif_abandon(Gif *gif) {}
