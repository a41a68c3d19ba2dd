// The window, and the files that captures write.
#include "base/os/disk.h"
#include "timeline/recording.h"
#include "tools/editor/bridge.h"

#include <stdlib.h>
#include <string.h>

static int clipboard(lua_State *lua) {
    lua_pushstring(lua, window_clipboard(tools_of(lua)->window));
    return 1;
}

static int set_clipboard(lua_State *lua) {
    window_set_clipboard(tools_of(lua)->window, luaL_checkstring(lua, 1));
    return 0;
}

static int set_cursor(lua_State *lua) {
    static const char *const NAMES[] = {
        [CURSOR_ARROW] = "arrow",         [CURSOR_HAND] = "hand",     [CURSOR_TEXT] = "text",
        [CURSOR_CROSSHAIR] = "crosshair", [CURSOR_RESIZE] = "resize", NULL};
    ToolsOutput *output = &tools_of(lua)->output;
    output->cursor = (Cursor)luaL_checkoption(lua, 1, NULL, NAMES);
    output->has_pointer = true;
    return 0;
}

static int open_gallery(lua_State *lua) {
    tools_of(lua)->request = TOOLS_GALLERY;
    return 0;
}

static int exists(lua_State *lua) {
    lua_pushboolean(lua, disk_kind(luaL_checkstring(lua, 1)) != DISK_MISSING);
    return 1;
}

// The data is a Bitmap, followed by its pixels.
static bool write_screenshot(const char *path, const Buffer *data, Failure *failure) {
    Bitmap picture;
    memcpy(&picture, data->data, sizeof picture);
    picture.pixels = (void *)(data->data + sizeof picture);
    return image_write_png(&picture, path, failure);
}

static int start_screenshot(lua_State *lua) {
    Tools *tools = tools_of(lua);
    const char *path = luaL_checkstring(lua, 1);
    const DrawList *frame = timeline_frame(tools->timeline);

    Failure failure = {"there is nothing to see yet"};
    Bitmap picture = {0};
    bool is_taken = frame && render_picture(tools->renderer, frame, &picture, &failure);

    // Encoding a PNG takes longer than a frame, so it is done in the background.
    if (is_taken) {
        Buffer data = {0};
        buffer_append(&data, &picture, sizeof picture);
        buffer_append(&data, picture.pixels, (size_t)picture.width * (size_t)picture.height * 4);
        if (!tools->screenshots) tools->screenshots = writer_create(write_screenshot, 0);
        writer_post(tools->screenshots, path, &data);
    }

    free(picture.pixels);
    return bridge_result(lua, is_taken, &failure);
}

static int screenshot_result(lua_State *lua) {
    Writer *writer = tools_of(lua)->screenshots;
    WriteResult result;
    if (!writer || !writer_take_result(writer, &result)) return 0;
    return bridge_result(lua, result.is_written, &result.failure);
}

static int save_recording(lua_State *lua) {
    Failure failure;
    bool is_saved = recording_save(tools_of(lua)->timeline, luaL_checkstring(lua, 1), &failure);
    return bridge_result(lua, is_saved, &failure);
}

static int start_gif(lua_State *lua) {
    Tools *tools = tools_of(lua);
    luaL_argcheck(lua, !tools->film, 1, "a GIF is being made");
    const char *path = luaL_checkstring(lua, 1);
    uint64_t first = (uint64_t)luaL_checkinteger(lua, 2);
    uint64_t last = (uint64_t)luaL_checkinteger(lua, 3);

    Failure failure = {"this build of Orrery cannot make GIFs"};
    const FilmMaker *maker = tools->film_maker;
    if (maker)
        tools->film = maker->start(tools->timeline, tools->renderer, path, first, last, &failure);
    return bridge_result(lua, tools->film != NULL, &failure);
}

static int gif_progress(lua_State *lua) {
    const Tools *tools = tools_of(lua);
    lua_pushnumber(lua, tools->film ? tools->film_maker->progress(tools->film) : 1);
    return 1;
}

static int finish_gif(lua_State *lua) {
    Tools *tools = tools_of(lua);
    Failure failure = {"no GIF is being made"};
    bool is_saved = tools->film && tools->film_maker->finish(tools->film, &failure);
    tools->film = NULL;
    return bridge_result(lua, is_saved, &failure);
}

void bridge_open_system(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"clipboard", clipboard},
                                         {"set_clipboard", set_clipboard},
                                         {"set_cursor", set_cursor},
                                         {"open_gallery", open_gallery},
                                         {"exists", exists},
                                         {"start_screenshot", start_screenshot},
                                         {"screenshot_result", screenshot_result},
                                         {"save_recording", save_recording},
                                         {"start_gif", start_gif},
                                         {"gif_progress", gif_progress},
                                         {"finish_gif", finish_gif},
                                         {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
