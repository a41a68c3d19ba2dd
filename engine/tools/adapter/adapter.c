// The adapter's Lua state, the calls into scripts/adapter/main.lua, and the module
// "adapter.native".
#include "tools/adapter/adapter.h"

#include "base/os/channel.h"
#include "base/os/disk.h"
#include "base/os/terminal.h"
#include "script/debug.h"
#include "script/table.h"
#include "sim/value.h"
#include "tools/adapter/json.h"
#include "tools/debugger/debugger.h"

#include <lualib.h>
#include <stdlib.h>

extern const EmbeddedFile embedded_adapter[];

struct Adapter {
    AdapterHost host;
    lua_State *lua;
    Buffer received;
    bool is_cut_off; // from the editor
};

static Adapter *adapter_of(lua_State *lua) {
    return *(Adapter **)lua_getextraspace(lua);
}

static Timeline *timeline_of(lua_State *lua) {
    const AdapterHost *host = &adapter_of(lua)->host;
    return host->timeline(host->context);
}

static int receive(lua_State *lua) {
    Adapter *adapter = adapter_of(lua);
    buffer_clear(&adapter->received);
    if (!channel_receive(&adapter->received, luaL_checknumber(lua, 1))) return 0;
    lua_pushlstring(lua, buffer_text(&adapter->received), adapter->received.size);
    return 1;
}

static int send_text(lua_State *lua) {
    size_t size = 0;
    const char *text = luaL_checklstring(lua, 1, &size);
    if (!channel_send(text, size)) adapter_of(lua)->is_cut_off = true;
    return 0;
}

static int launch(lua_State *lua) {
    enum { PROGRAM = 1, ARGUMENTS, SEED, HEADLESS, REALTIME, POINTERS };
    luaL_checktype(lua, ARGUMENTS, LUA_TTABLE);
    lua_settop(lua, REALTIME);

    size_t count = (size_t)lua_rawlen(lua, ARGUMENTS);
    const char **arguments = (const char **)lua_newuserdatauv(lua, count * sizeof(char *), 0);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, ARGUMENTS, (lua_Integer)i + 1);
        luaL_checktype(lua, -1, LUA_TSTRING);
        arguments[i] = lua_tostring(lua, -1);
    }

    AdapterLaunch request = {.program = luaL_checkstring(lua, PROGRAM),
                             .argument_count = (int)count,
                             .arguments = arguments,
                             .has_seed = !lua_isnil(lua, SEED),
                             .seed = lua_tointeger(lua, SEED),
                             .is_headless = lua_toboolean(lua, HEADLESS),
                             .is_realtime = lua_toboolean(lua, REALTIME)};

    // The host goes on using the text.
    for (int i = PROGRAM; i <= POINTERS; i++) {
        lua_pushvalue(lua, i);
        luaL_ref(lua, LUA_REGISTRYINDEX);
    }

    const AdapterHost *host = &adapter_of(lua)->host;
    lua_pushboolean(lua, host->launch(host->context, &request));
    return 1;
}

static int read_status(lua_State *lua) {
    lua_newtable(lua);
    shared_set_status(lua, timeline_of(lua));
    return 1;
}

static int seek(lua_State *lua) {
    timeline_seek(timeline_of(lua), (uint64_t)luaL_checkinteger(lua, 1));
    return 0;
}

static int eval(lua_State *lua) {
    Timeline *timeline = timeline_of(lua);
    timeline_apply(timeline, &(Event){.type = EVENT_EVAL, .text = luaL_checkstring(lua, 1)});

    const EvalResult *result = timeline_eval_result(timeline);
    lua_pushstring(lua, result->error ? NULL : buffer_text(&result->text));
    lua_pushstring(lua, result->error ? result->error->message : NULL);
    return 2;
}

static int current_error(lua_State *lua) {
    const ScriptError *error = timeline_error(timeline_of(lua));
    if (!error) return 0;

    lua_newtable(lua);
    table_set_text(lua, "file", error->file);
    table_set_integer(lua, "line", error->line);
    table_set_text(lua, "message", error->message);
    return 1;
}

static int folder(lua_State *lua) {
    lua_pushstring(lua, files_folder(sim_options(timeline_sim(timeline_of(lua)))->files));
    return 1;
}

static int resolve(lua_State *lua) {
    char *path = disk_resolve(luaL_checkstring(lua, 1));
    lua_pushstring(lua, path);
    free(path);
    return 1;
}

static int code_lines(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    if (disk_status(path).kind != DISK_FILE || luaL_loadfilex(lua, path, "t") != LUA_OK) return 0;
    script_push_code_lines(lua, lua_gettop(lua));
    return 1;
}

static int open_native(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"receive", receive},
        {"send", send_text},
        {"launch", launch},
        {"status", read_status},
        {"seek", seek},
        {"eval", eval},
        {"error", current_error},
        {"folder", folder},
        {"resolve", resolve},
        {"code_lines", code_lines},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
    shared_open(lua, timeline_of);
    json_open(lua);
    return 1;
}

static int start(lua_State *lua) {
    luaL_openlibs(lua);
    value_open(lua);
    debugger_open(lua, timeline_of);
    debugger_preload(lua, "adapter", embedded_adapter);
    luaL_requiref(lua, "adapter.native", open_native, false);

    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "adapter.main");
    lua_call(lua, 1, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "main");
    return 0;
}

// Pushes main.lua's function of that name. The adapter may be in the middle of a call of its own.
static lua_State *begin_call(Adapter *adapter, const char *name) {
    lua_State *lua = adapter->lua;
    lua_getfield(lua, LUA_REGISTRYINDEX, "main");
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    return lua;
}

// Returns the function's result as a number. A fault of the adapter's own ends the session.
static lua_Integer finish_call(Adapter *adapter, int arguments) {
    lua_State *lua = adapter->lua;
    if (lua_pcall(lua, arguments, 1, 0) != LUA_OK) {
        terminal_report("the debug adapter has failed: %s\n", lua_tostring(lua, -1));
        adapter->is_cut_off = true;
    }

    lua_Integer result = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return result;
}

Adapter *adapter_create(const AdapterHost *host) {
    lua_State *lua = luaL_newstate();
    if (!lua) return NULL;

    Adapter *adapter = memory_zeroed(sizeof *adapter);
    *adapter = (Adapter){.host = *host, .lua = lua};
    *(Adapter **)lua_getextraspace(lua) = adapter;
    lua_pushcfunction(lua, start);
    finish_call(adapter, 0);
    if (!adapter->is_cut_off) return adapter;

    lua_close(lua);
    free(adapter);
    return NULL;
}

int adapter_destroy(Adapter *adapter) {
    begin_call(adapter, "finish");
    int status = (int)finish_call(adapter, 0);
    lua_close(adapter->lua);
    buffer_free(&adapter->received);
    free(adapter);
    return status;
}

bool adapter_serve(Adapter *adapter, double seconds) {
    lua_pushnumber(begin_call(adapter, "serve"), seconds);
    return finish_call(adapter, 1) && !adapter->is_cut_off;
}

void adapter_ticked(Adapter *adapter) {
    begin_call(adapter, "ticked");
    finish_call(adapter, 0);
}

void adapter_forget_game(Adapter *adapter) {
    begin_call(adapter, "forget_game");
    finish_call(adapter, 0);
}

static void hear(Adapter *adapter, const char *category, const char *text, size_t size) {
    lua_State *lua = begin_call(adapter, "hear");
    lua_pushstring(lua, category);
    lua_pushlstring(lua, text, size);
    finish_call(adapter, 2);
}

static void on_print(void *context, const char *text, size_t size) {
    hear(context, "stdout", text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    (void)kind;
    Buffer line = {0};
    buffer_printf(&line, "%s\n", text);
    hear(context, "console", line.data, line.size);
    buffer_free(&line);
}

static void on_error(void *context, const ScriptError *error) {
    Buffer text = {0};
    script_error_format(error, &text);
    hear(context, "stderr", text.data, text.size);
    buffer_free(&text);
}

static void on_quit(void *context, int status) {
    lua_pushinteger(begin_call(context, "quit"), status);
    finish_call(context, 1);
}

TimelineListener adapter_listener(Adapter *adapter) {
    return (TimelineListener){
        .context = adapter, .print = on_print, .note = on_note, .error = on_error, .quit = on_quit};
}
