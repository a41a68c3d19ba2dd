#include "fake_window.h"

#include "assets/watch.h"
#include "base/os/clock.h"
#include "timeline/recording.h"
#include "tools/capture/film.h"
#include "tools/editor/bridge.h"

#include <stdlib.h>
#include <string.h>

// These stand in for platform/window.h, which the linker then leaves out.
struct Window {
    WindowSize size;
    Buffer clipboard;
};

WindowSize window_size(const Window *window) {
    return window->size;
}

const char *window_clipboard(Window *window) {
    return buffer_text(&window->clipboard);
}

void window_set_clipboard(Window *window, const char *text) {
    buffer_clear(&window->clipboard);
    buffer_append_text(&window->clipboard, text);
}

typedef struct FakeWindow {
    Window window;
    Files *files;
    Watch *watch;
    Timeline *timeline;
    Tools *tools;
    ToolsOutput output;
    double time, owed_ticks;
} FakeWindow;

static FakeWindow *check_fake_window(lua_State *lua) {
    return luaL_checkudata(lua, 1, "fake window");
}

static void on_print(void *tools, const char *text, size_t size) {
    tools_print(tools, text, size);
}

static void on_note(void *tools, NoteKind kind, const char *text) {
    tools_note(tools, kind, text);
}

static void on_error(void *tools, const ScriptError *error) {
    tools_error(tools, error);
}

// resize(width, height, pixels_per_point)
static int resize(lua_State *lua) {
    int width = (int)luaL_checkinteger(lua, 2), height = (int)luaL_checkinteger(lua, 3);
    int density = (int)luaL_optinteger(lua, 4, 1);
    check_fake_window(lua)->window.size =
        (WindowSize){width, height, width * density, height * density};
    return 0;
}

// send(type, key or code point or path, x, y, modifiers, is_repeat) -> whether the tools took it
static int send(lua_State *lua) {
    static const char *const TYPES[] = {"down", "up", "text", "move", "wheel", "out", "drop", NULL};
    FakeWindow *fake_window = check_fake_window(lua);
    int type = luaL_checkoption(lua, 2, NULL, TYPES);
    WindowEvent event = {type > WINDOW_MOUSE_OUT ? WINDOW_DROP : (WindowEventType)type,
                         .pos = {lua_tonumber(lua, 4), lua_tonumber(lua, 5)},
                         .modifiers = (unsigned)lua_tointeger(lua, 6),
                         .repeat = lua_toboolean(lua, 7),
                         .code_point = (uint32_t)lua_tointeger(lua, 3)};
    if (type <= WINDOW_KEY_UP) event.shortcut = event.key = key_find(luaL_checkstring(lua, 3));
    if (type > WINDOW_MOUSE_OUT) event.path = luaL_checkstring(lua, 3);
    bool is_taken = tools_event(fake_window->tools, &event);
    if (!is_taken && event.key != KEY_NONE && !event.repeat)
        timeline_apply(fake_window->timeline, &(Event){EVENT_KEY, event.key, .down = type == 0});
    lua_pushboolean(lua, is_taken);
    return 1;
}

// frame() -> the seconds that the tools took
static int frame(lua_State *lua) {
    FakeWindow *fake_window = check_fake_window(lua);
    Failure failure;
    fake_window->time += 1.0 / 60;
    if (fake_window->watch &&
        watch_poll(fake_window->watch, fake_window->time, &failure) == WATCH_CHANGED)
        timeline_apply(fake_window->timeline,
                       &(Event){EVENT_RELOAD, .revision = files_revision(fake_window->files)});
    fake_window->owed_ticks += tools_speed(fake_window->tools);
    if (fake_window->owed_ticks >= 1 && timeline_tick(fake_window->timeline))
        tools_ticked(fake_window->tools);
    fake_window->owed_ticks = fmod(fake_window->owed_ticks, 1);
    double start = clock_now();
    fake_window->output =
        tools_frame(fake_window->tools, &(ToolsTimings){.frame = 1.0 / 60, .alpha = 1});
    lua_pushnumber(lua, clock_now() - start);
    timeline_frame(fake_window->timeline);
    // Ample, so that results do not depend on the machine's speed.
    tools_work(fake_window->tools, 60);
    if (fake_window->tools->has_failed) luaL_error(lua, "the tools have failed");
    return 1;
}

static bool is_clipped_away(const DrawList *list, const DrawCommand *command) {
    const DrawPen *pen = &list->pens.items[command->pen];
    return pen->clipped &&
           (command->pos.y < pen->clip.y || command->pos.y >= pen->clip.y + pen->clip.height);
}

// The overlay's texts and lines, in window points: { text, x, y, size } or { points }.
static int marks(lua_State *lua) {
    const FakeWindow *fake_window = check_fake_window(lua);
    const DrawList *list = fake_window->output.overlay;
    double density = (double)fake_window->window.size.pixel_width / fake_window->window.size.width;
    lua_newtable(lua);
    for (size_t i = 0; list && i < list->commands.count; i++) {
        const DrawCommand *command = &list->commands.items[i];
        if (is_clipped_away(list, command)) continue;
        lua_newtable(lua);
        table_set_number(lua, "x", command->pos.x / density);
        table_set_number(lua, "y", command->pos.y / density);
        table_set_number(lua, "radius", command->radius / density);
        table_set_flag(lua, "is_arrow", command->kind == DRAW_ARROW);
        Color color = command->color;
        table_set_integer(lua, "color", (color.r << 16 | color.g << 8 | color.b));
        if (command->kind == DRAW_TEXT) {
            const char *text = list->text.data + command->first;
            const DrawText *look = &list->texts.items[command->detail];
            Vec2 size = text_measure(&(TextStyle){look->font, look->size}, text, command->count);
            table_set_number(lua, "x", (command->pos.x - size.x * look->anchor.x) / density);
            table_set_number(lua, "w", size.x / density);
            table_set_number(lua, "pixel_size", look->size);
            lua_pushlstring(lua, text, command->count);
            lua_setfield(lua, -2, "text");
        } else if (command->kind == DRAW_SHAPE) {
            table_set_number(lua, "angle", command->extent.x);
        } else if (command->kind == DRAW_POLYLINE) {
            double top = INFINITY;
            for (uint32_t j = 0; j < command->count; j++)
                top = fmin(top, list->points.items[command->first + j].y);
            table_set_number(lua, "top", top / density);
            table_set_integer(lua, "points", command->count);
        }
        table_append(lua, -2);
    }
    return 1;
}

static int status(lua_State *lua) {
    static const char *const MODES[] = {"live",    "resuming", "looping",
                                        "playing", "paused",   "stopped"};
    const FakeWindow *fake_window = check_fake_window(lua);
    TimelineStatus now = timeline_status(fake_window->timeline);
    lua_newtable(lua);
    table_set_text(lua, "mode", MODES[now.mode]);
    table_set_integer(lua, "tick", (lua_Integer)now.tick);
    table_set_integer(lua, "input_end", (lua_Integer)now.input_end);
    table_set_integer(lua, "loop_first", (lua_Integer)now.loop_first);
    table_set_integer(lua, "loop_last", (lua_Integer)now.loop_last);
    table_set_flag(lua, "has_diverged", now.has_diverged);
    table_set_flag(lua, "wants_gallery", fake_window->output.request == TOOLS_GALLERY);
    table_set_text(lua, "dropped", fake_window->output.path);
    table_set_text(lua, "clipboard", buffer_text(&fake_window->window.clipboard));
    return 1;
}

// to_window(x, y) -> where a point of the scene's screen is
static int to_window(lua_State *lua) {
    const FakeWindow *fake_window = check_fake_window(lua);
    const SimConfig *config = sim_config(timeline_sim(fake_window->timeline));
    WindowSize size = fake_window->window.size;
    size.inset = fake_window->output.inset;
    Vec2 point = letterbox_to_window(size, config->width, config->height,
                                     (Vec2){luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)});
    lua_pushnumber(lua, point.x);
    lua_pushnumber(lua, point.y);
    return 2;
}

static int hash(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)sim_hash(timeline_sim(check_fake_window(lua)->timeline)));
    return 1;
}

// eval(code) -> its results, as the console would show them
static int eval(lua_State *lua) {
    Timeline *timeline = check_fake_window(lua)->timeline;
    timeline_apply(timeline, &(Event){EVENT_EVAL, .text = luaL_checkstring(lua, 2)});
    const EvalResult *result = timeline_eval_result(timeline);
    if (result->error) luaL_error(lua, "%s", result->error->message);
    lua_pushstring(lua, buffer_text(&result->text));
    return 1;
}

// Runs code in the tools' own state.
static int tamper(lua_State *lua) {
    lua_State *inner = check_fake_window(lua)->tools->lua;
    if (luaL_dostring(inner, luaL_checkstring(lua, 2)))
        luaL_error(lua, "%s", lua_tostring(inner, -1));
    lua_settop(inner, 0);
    return 0;
}

static int set_clipboard(lua_State *lua) {
    window_set_clipboard(&check_fake_window(lua)->window, luaL_checkstring(lua, 2));
    return 0;
}

// Writes what the window would show, to look at.
static int picture(lua_State *lua) {
    FakeWindow *fake_window = check_fake_window(lua);
    RenderFrame shown = {
        fake_window->window.size.pixel_width,   fake_window->window.size.pixel_height,
        timeline_frame(fake_window->timeline),  .alpha = 1,
        .overlay = fake_window->output.overlay, .inset = fake_window->output.inset};
    const char *path = luaL_checkstring(lua, 2);
    Bitmap bitmap = {0};
    Failure failure;
    bool is_saved = render_frame_picture(fake_window->tools->renderer, &shown, &bitmap, &failure) &&
                    image_write_png(&bitmap, path, &failure);
    free(bitmap.pixels);
    return is_saved ? 0 : luaL_error(lua, "%s", failure.message);
}

static int close_fake_window(lua_State *lua) {
    FakeWindow *fake_window = check_fake_window(lua);
    tools_destroy(fake_window->tools);
    if (fake_window->watch) watch_destroy(fake_window->watch);
    timeline_destroy(fake_window->timeline);
    files_destroy(fake_window->files);
    buffer_free(&fake_window->window.clipboard);
    *fake_window = (FakeWindow){0};
    return 0;
}

static int open_fake_window(lua_State *lua) {
    const char *folder = luaL_checkstring(lua, 1), *file = luaL_checkstring(lua, 2);
    lua_settop(lua, 4);
    FakeWindow *fake_window = lua_newuserdatauv(lua, sizeof *fake_window, 0);
    *fake_window = (FakeWindow){.window.size = {800, 600, 800, 600}};
    luaL_setmetatable(lua, "fake window");
    fake_window->tools = tools_create(&fake_window->window,
                                      lua_touserdata(lua, lua_upvalueindex(1)), &gif_film_maker);
    TimelineOptions options = {.sim = {.main = file, .name = "game", .seed = 7, .threads = 1},
                               .listener = {fake_window->tools, on_print, on_note, on_error},
                               .drawing = true};
    Failure failure;
    if (lua_toboolean(lua, 3)) {
        fake_window->timeline = recording_open(file, &options, &failure);
    } else {
        options.sim.files = fake_window->files = files_create((FileSource){folder});
        fake_window->watch = watch_create(fake_window->files);
        fake_window->timeline = timeline_create(&options, &failure);
    }
    if (!fake_window->timeline) luaL_error(lua, "%s", failure.message);
    tools_attach(fake_window->tools, fake_window->timeline, lua_toboolean(lua, 4));
    return 1;
}

void fake_window_push_opener(lua_State *lua, Renderer *renderer) {
    static const luaL_Reg METHODS[] = {{"resize", resize},
                                       {"send", send},
                                       {"frame", frame},
                                       {"marks", marks},
                                       {"status", status},
                                       {"hash", hash},
                                       {"to_window", to_window},
                                       {"eval", eval},
                                       {"tamper", tamper},
                                       {"set_clipboard", set_clipboard},
                                       {"picture", picture},
                                       {"__gc", close_fake_window},
                                       {0}};
    luaL_newmetatable(lua, "fake window");
    luaL_setfuncs(lua, METHODS, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
    lua_pushlightuserdata(lua, renderer);
    lua_pushcclosure(lua, open_fake_window, 1);
}
