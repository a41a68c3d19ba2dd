// The tools' Lua state, and the calls into scripts/tools/main.lua.
#include "base/os/terminal.h"
#include "base/utf8.h"
#include "sim/value.h"
#include "tools/debugger/debugger.h"
#include "tools/editor/bridge.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFile embedded_tools[];

enum { MESSAGE_LIMIT = 256, PRINT_LIMIT = 16 << 10 };

// The layout needs a window of this many units, and grows in quarter steps past the roomy height.
#define LEAST_WIDTH 760.0
#define LEAST_HEIGHT 480.0
#define ROOMY_HEIGHT 840.0
// Ghosts and captures get this share of a frame even when it has no time to spare.
#define LEAST_WORK_SHARE 0.25
#define LONGEST_FRAME 0.1

static int add_traceback(lua_State *lua) {
    luaL_traceback(lua, lua, luaL_tolstring(lua, 1, NULL), 1);
    return 1;
}

// Leaves the stack empty. main.lua catches what one tool raises, so this is a last resort.
static void run_protected(Tools *tools, lua_CFunction function, void *argument) {
    lua_State *lua = tools->lua;
    lua_pushcfunction(lua, add_traceback);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);

    if (lua_pcall(lua, 1, 0, 1) != LUA_OK && !tools->has_failed) {
        tools->has_failed = true;
        terminal_report("the tools have failed: %s\n", lua_tostring(lua, -1));
    }
    lua_settop(lua, 0);
}

// Pushes main.lua's table, and over it the function of this name.
static void push_handler(lua_State *lua, const char *name) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "main");
    lua_getfield(lua, -1, name);
}

static Timeline *timeline_of(lua_State *lua) {
    return tools_of(lua)->timeline;
}

static int open_native(lua_State *lua) {
    lua_newtable(lua);
    shared_open(lua, timeline_of);
    bridge_open_draw(lua);
    bridge_open_world(lua);
    bridge_open_overlays(lua);
    bridge_open_timeline(lua);
    bridge_open_scene(lua);
    bridge_open_source(lua);
    bridge_open_study(lua);
    bridge_open_system(lua);
    return 1;
}

static int start(lua_State *lua) {
    const bool *from_gallery = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    value_open(lua);

    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(lua, open_native);
    lua_setfield(lua, -2, "tools.native");
    debugger_preload(lua, "tools", embedded_tools);
    debugger_open(lua, timeline_of);

    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "tools.main");
    lua_call(lua, 1, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "main");

    push_handler(lua, "start");
    lua_pushboolean(lua, *from_gallery);
    lua_call(lua, 1, 0);
    return 0;
}

Tools *tools_create(Window *window, Renderer *renderer, const FilmMaker *film_maker) {
    Tools *tools = memory_zeroed(sizeof *tools);
    tools->window = window;
    tools->renderer = renderer;
    tools->film_maker = film_maker;
    tools->sans = font_open_sans();
    tools->mono = font_open_mono(tools->sans);
    tools->speed = tools->scale = 1;
    return tools;
}

static void drop_messages(Tools *tools) {
    for (size_t i = 0; i < tools->messages.count; i++) buffer_free(&tools->messages.items[i].text);
    tools->messages.count = 0;
}

void tools_destroy(Tools *tools) {
    if (!tools) return;
    tools_detach(tools);

    drop_messages(tools);
    free(tools->messages.items);

    Buffer *buffers[] = {&tools->dropped, &tools->opened, &tools->scratch, &tools->answers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(buffers[i]);
    draw_free(&tools->overlay);
    font_close(tools->mono);
    font_close(tools->sans);
    free(tools);
}

void tools_attach(Tools *tools, Timeline *timeline, bool from_gallery) {
    tools_detach(tools);
    tools->lua = luaL_newstate();
    if (!tools->lua) return;

    tools->timeline = timeline;
    *(Tools **)lua_getextraspace(tools->lua) = tools;
    run_protected(tools, start, &from_gallery);
}

static void finish_screenshots(Tools *tools) {
    if (!tools->screenshots) return;
    writer_finish(tools->screenshots);
    for (WriteResult result; writer_take_result(tools->screenshots, &result);)
        if (!result.is_written) terminal_report("%s\n", result.failure.message);
    writer_destroy(tools->screenshots);
    tools->screenshots = NULL;
}

void tools_detach(Tools *tools) {
    finish_screenshots(tools);

    Failure failure;
    if (tools->film && !tools->film_maker->finish(tools->film, &failure))
        terminal_report("%s\n", failure.message);
    if (tools->lua) lua_close(tools->lua);
    study_destroy(tools->study);

    tools->study = NULL;
    tools->film = NULL;
    tools->lua = NULL;
    tools->timeline = NULL;
    tools->speed = 1;
    tools->wants_ticks = tools->has_failed = false;
}

static double pixels_per_point(WindowSize size) {
    return size.width > 0 && size.pixel_width > 0 ? (double)size.pixel_width / size.width : 1;
}

typedef struct EventOffer {
    const WindowEvent *event;
    bool is_taken;
} EventOffer;

static int offer_event(lua_State *lua) {
    static const char *const TYPES[] = {
        [WINDOW_KEY_DOWN] = "down", [WINDOW_KEY_UP] = "up",   [WINDOW_TEXT] = "text",
        [WINDOW_MOUSE] = "move",    [WINDOW_WHEEL] = "wheel", [WINDOW_MOUSE_OUT] = "out"};

    EventOffer *offer = lua_touserdata(lua, 1);
    const WindowEvent *event = offer->event;
    const Tools *tools = tools_of(lua);
    double units = pixels_per_point(window_size(tools->window)) / tools->scale;
    if (event->type == WINDOW_WHEEL) units = 1;
    char text[UTF8_MAX_BYTES + 1] = {0};
    if (event->type == WINDOW_TEXT) utf8_encode(event->code_point, text);

    // Ctrl+C goes by the letter, wherever the layout has it. Windows reports AltGr as Ctrl and Alt.
    bool is_shortcut = event->modifiers & (MODIFIER_CONTROL | MODIFIER_SUPER) &&
                       !(event->modifiers & MODIFIER_ALT) && event->shortcut != KEY_NONE;
    Key key = is_shortcut ? event->shortcut : event->key;

    push_handler(lua, "event");
    lua_createtable(lua, 0, 8);
    table_set_text(lua, "type", TYPES[event->type]);
    table_set_text(lua, "key", key_name(key));
    table_set_text(lua, "text", text);
    table_set_number(lua, "x", event->pos.x * units);
    table_set_number(lua, "y", event->pos.y * units);
    table_set_flag(lua, "repeated", event->repeat);
    table_set_flag(lua, "shift", event->modifiers & MODIFIER_SHIFT);
    table_set_flag(lua, "ctrl", is_shortcut);
    lua_call(lua, 1, 1);
    offer->is_taken = lua_toboolean(lua, -1);
    return 0;
}

bool tools_event(Tools *tools, const WindowEvent *event) {
    if (event->type == WINDOW_DROP) {
        buffer_clear(&tools->dropped);
        buffer_append_text(&tools->dropped, event->path);
        tools->request = TOOLS_OPEN;
        return true;
    }

    // The tools take only the keyboard and the mouse.
    if (event->type > WINDOW_MOUSE_OUT || event->key > KEY_BEFORE_PAD) return false;
    EventOffer offer = {.event = event};
    if (tools->lua) run_protected(tools, offer_event, &offer);
    if (event->type != WINDOW_KEY_DOWN && event->type != WINDOW_KEY_UP) return offer.is_taken;

    // Whoever got the press gets the release.
    if (event->type == WINDOW_KEY_DOWN && !event->repeat)
        tools->is_taken[event->key] = offer.is_taken;
    return tools->is_taken[event->key];
}

void tools_set_host(Tools *tools, const char *keys) {
    tools->host_keys = keys;
}

typedef struct CommandPress {
    const char *name;
    bool is_down;
} CommandPress;

static int press_command(lua_State *lua) {
    const CommandPress *press = lua_touserdata(lua, 1);
    push_handler(lua, "command");
    lua_pushstring(lua, press->name);
    lua_pushboolean(lua, press->is_down);
    lua_call(lua, 2, 0);
    return 0;
}

void tools_command(Tools *tools, const char *name, bool is_down) {
    CommandPress press = {.name = name, .is_down = is_down};
    if (tools->lua) run_protected(tools, press_command, &press);
}

static int list_active(lua_State *lua) {
    Buffer *names = lua_touserdata(lua, 1);
    push_handler(lua, "list_active");
    lua_call(lua, 0, 1);
    buffer_append_text(names, luaL_checkstring(lua, -1));
    return 0;
}

void tools_list_active(Tools *tools, Buffer *names) {
    if (tools->lua) run_protected(tools, list_active, names);
}

// The newest are kept. Printing runs together into one message.
static Buffer *add_message(Tools *tools, const char *kind) {
    Message *items = tools->messages.items;
    size_t count = tools->messages.count;
    if (count > 0 && strcmp(kind, "print") == 0 && strcmp(items[count - 1].kind, kind) == 0 &&
        items[count - 1].text.size < PRINT_LIMIT)
        return &items[count - 1].text;

    if (count == MESSAGE_LIMIT) {
        buffer_free(&items[0].text);
        tools->messages.count--;
        memmove(items, items + 1, tools->messages.count * sizeof *items);
    }

    Message *message = ARRAY_PUSH(tools->messages);
    *message = (Message){.kind = kind};
    return &message->text;
}

void tools_print(Tools *tools, const char *text, size_t size) {
    size_t skipped = size > PRINT_LIMIT ? size - PRINT_LIMIT : 0;
    buffer_append(add_message(tools, "print"), text + skipped, size - skipped);
}

void tools_note(Tools *tools, NoteKind kind, const char *text) {
    buffer_append_text(add_message(tools, kind == NOTE_CHANGE ? "change" : "warning"), text);
}

void tools_error(Tools *tools, const ScriptError *error) {
    script_error_format(error, add_message(tools, "error"));
}

static int report_tick(lua_State *lua) {
    push_handler(lua, "ticked");
    lua_call(lua, 0, 0);
    return 0;
}

void tools_ticked(Tools *tools) {
    if (!tools->lua) return;

    SimStats stats = sim_stats(timeline_sim(tools->timeline));
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++)
        tools->phases[phase] += stats.seconds[phase];
    tools->ticks++;

    if (tools->wants_ticks) run_protected(tools, report_tick, NULL);
}

double tools_speed(const Tools *tools) {
    return tools->speed;
}

static double choose_scale(WindowSize size) {
    double zoom = fmax(1, floor(4 * size.height / ROOMY_HEIGHT) / 4);
    zoom = fmin(zoom, fmin(size.width / LEAST_WIDTH, size.height / LEAST_HEIGHT));
    return fmax(zoom, 0.25) * pixels_per_point(size);
}

static int run_frame(lua_State *lua) {
    Tools *tools = tools_of(lua);
    push_handler(lua, "frame");
    lua_pushnumber(lua, tools->overlay.width / tools->scale);
    lua_pushnumber(lua, tools->overlay.height / tools->scale);
    lua_pushnumber(lua, tools->timings.frame);

    // The last argument is the list of new messages, or nil.
    if (tools->messages.count > 0)
        lua_newtable(lua);
    else
        lua_pushnil(lua);
    for (size_t i = 0; i < tools->messages.count; i++) {
        const Message *message = &tools->messages.items[i];
        lua_newtable(lua);
        table_set_text(lua, "kind", message->kind);
        lua_pushlstring(lua, buffer_text(&message->text), message->text.size);
        lua_setfield(lua, -2, "text");
        table_append(lua, -2);
    }
    drop_messages(tools);

    lua_call(lua, 4, 0);
    return 0;
}

ToolsOutput tools_frame(Tools *tools, const ToolsTimings *timings) {
    WindowSize size = window_size(tools->window);
    tools->timings = *timings;
    tools->scale = choose_scale(size);
    tools->output = (ToolsOutput){.inset = tools->inset};
    tools->inset = (Inset){0};

    draw_begin(&tools->overlay, size.pixel_width, size.pixel_height);
    if (tools->lua) run_protected(tools, run_frame, NULL);
    memset(tools->phases, 0, sizeof tools->phases);
    tools->ticks = 0;

    if (tools->overlay.commands.count > 0) tools->output.overlay = &tools->overlay;
    tools->output.request = tools->request;
    tools->request = TOOLS_NOTHING;
    if (tools->output.request == TOOLS_OPEN) {
        buffer_clear(&tools->opened);
        buffer_append_text(&tools->opened, buffer_text(&tools->dropped));
        tools->output.path = buffer_text(&tools->opened);
    }
    return tools->output;
}

void tools_work(Tools *tools, double seconds) {
    if (!tools->timeline) return;
    seconds = fmax(seconds, LEAST_WORK_SHARE * fmin(tools->timings.frame, LONGEST_FRAME));
    if (!tools->film || !tools->film_maker->run(tools->film, seconds))
        tools->is_working = timeline_work(tools->timeline, seconds);
}
