#include "tools/debugger/debugger.h"

#include "script/table.h"
#include "sim/value.h"
#include "timeline/debugger.h"

#include <lauxlib.h>
#include <string.h>

extern const EmbeddedFile embedded_debugger[];

#define SEARCH_TYPE "debugger.search"

enum { QUERY_LIMIT = 256 };

static const char *const RETRIES[] = {[RETRY_NONE] = "",
                                      [RETRY_LOAD] = "load",
                                      [RETRY_EVAL] = "eval",
                                      [RETRY_REDRAW] = "redraw",
                                      NULL};

// These read a field of the table at an absolute index. The table keeps a text alive.
static lua_Integer get_integer(lua_State *lua, int table, const char *name, lua_Integer otherwise) {
    lua_getfield(lua, table, name);
    lua_Integer value = luaL_optinteger(lua, -1, otherwise);
    lua_pop(lua, 1);
    return value;
}

static bool get_flag(lua_State *lua, int table, const char *name) {
    lua_getfield(lua, table, name);
    bool value = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static const char *get_text(lua_State *lua, int table, const char *name) {
    bool is_text = lua_getfield(lua, table, name) == LUA_TSTRING;
    const char *value = is_text ? lua_tostring(lua, -1) : NULL;
    lua_pop(lua, 1);
    return value;
}

static Moment check_moment(lua_State *lua, int index) {
    luaL_checktype(lua, index, LUA_TTABLE);
    lua_getfield(lua, index, "retry");
    Retry retry = (Retry)luaL_checkoption(lua, -1, "", RETRIES);
    lua_pop(lua, 1);
    return (Moment){.tick = (uint64_t)get_integer(lua, index, "tick", 0),
                    .stop = get_integer(lua, index, "stop", MOMENT_END),
                    .retry = retry};
}

static void push_moment(lua_State *lua, Moment moment) {
    lua_newtable(lua);
    table_set_integer(lua, "tick", (lua_Integer)moment.tick);
    if (moment.stop != MOMENT_END) table_set_integer(lua, "stop", moment.stop);
    if (moment.retry != RETRY_NONE) table_set_text(lua, "retry", RETRIES[moment.retry]);
}

// Pushes the first value that is encoded there, or nil.
static void push_decoded(lua_State *lua, const Buffer *encoded) {
    const char *next = buffer_text(encoded);
    if (encoded->size == 0 || !value_decode(lua, &next, next + encoded->size)) lua_pushnil(lua);
}

static int error_moment(lua_State *lua) {
    Moment moment;
    if (!timeline_error_moment(shared_timeline(lua), lua_toboolean(lua, 1), &moment)) return 0;
    push_moment(lua, moment);
    return 1;
}

static int check_subject(lua_State *lua) {
    Timeline *timeline = shared_timeline(lua);
    Failure failure = {"the game is not running"};
    bool is_fine = timeline_status(timeline).has_game &&
                   sim_check_subject(timeline_sim(timeline), luaL_checkstring(lua, 1), &failure);
    lua_pushboolean(lua, is_fine);
    lua_pushstring(lua, is_fine ? NULL : failure.message);
    return 2;
}

static int look(lua_State *lua) {
    Moment moment = check_moment(lua, 1);
    luaL_checktype(lua, 2, LUA_TTABLE);
    lua_settop(lua, 2);

    InspectQuery queries[QUERY_LIMIT];
    Look request = {.queries = queries,
                    .touching = get_text(lua, 2, "touching"),
                    .keeps_frame = get_flag(lua, 2, "shows")};
    for (; request.count < QUERY_LIMIT; lua_settop(lua, 2)) {
        if (lua_rawgeti(lua, 2, (lua_Integer)request.count + 1) != LUA_TTABLE) break;
        const char *path = get_text(lua, 3, "path");
        luaL_argcheck(lua, path, 2, "a query needs a path");
        queries[request.count++] =
            (InspectQuery){.path = path, .limit = (int)get_integer(lua, 3, "limit", 0)};
    }

    StopView view = {0};
    Failure failure;
    if (timeline_look(shared_timeline(lua), moment, &request, &view, &failure)) {
        push_decoded(lua, &view.encoded);
        failure_set(&failure, "the answer is too large");
    } else {
        lua_pushnil(lua);
    }
    buffer_free(&view.encoded);

    if (lua_isnil(lua, -1)) {
        lua_pushstring(lua, failure.message);
        return 2;
    }
    table_set_text(lua, "activity", activity_name(view.activity));
    return 1;
}

static int end_look(lua_State *lua) {
    timeline_end_look(shared_timeline(lua));
    return 0;
}

// Pushes the goal's list of that name, and a block with room for an item of C for each of its own.
static void *push_list(lua_State *lua, const char *name, size_t item_size, size_t *count) {
    *count = lua_getfield(lua, 2, name) == LUA_TTABLE ? (size_t)lua_rawlen(lua, -1) : 0;
    return lua_newuserdatauv(lua, *count * item_size, 0);
}

static void read_breakpoints(lua_State *lua, Goal *goal) {
    Breakpoint *points = push_list(lua, "breakpoints", sizeof *points, &goal->breakpoint_count);
    int item = lua_gettop(lua) + 1;
    for (size_t i = 0; i < goal->breakpoint_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, item - 2, (lua_Integer)i + 1);
        points[i] = (Breakpoint){.file = get_text(lua, item, "file"),
                                 .line = (int)get_integer(lua, item, "line", 0),
                                 .condition = get_text(lua, item, "condition")};
        luaL_argcheck(lua, points[i].file, 2, "a breakpoint needs a file");
    }
    goal->breakpoints = points;
}

static void read_watches(lua_State *lua, Goal *goal) {
    const char **watches =
        (const char **)push_list(lua, "watches", sizeof *watches, &goal->watch_count);
    for (size_t i = 0; i < goal->watch_count; i++, lua_pop(lua, 1)) {
        bool is_text = lua_rawgeti(lua, -2, (lua_Integer)i + 1) == LUA_TSTRING;
        luaL_argcheck(lua, is_text, 2, "a watch must be a string");
        watches[i] = lua_tostring(lua, -1);
    }
    goal->watches = watches;
}

static int new_search(lua_State *lua) {
    enum { GOAL = 2, BREAKPOINTS = 4, WATCHES = 6 };
    Moment from = check_moment(lua, 1);
    luaL_checktype(lua, GOAL, LUA_TTABLE);
    lua_settop(lua, GOAL);

    Goal goal = {.is_backwards = get_flag(lua, GOAL, "is_backwards"),
                 .is_step = get_flag(lua, GOAL, "is_step"),
                 .steps_to_physics = get_flag(lua, GOAL, "steps_to_physics"),
                 .line_depth = (int)get_integer(lua, GOAL, "line_depth", INT32_MAX),
                 .return_depth = (int)get_integer(lua, GOAL, "return_depth", 0),
                 .watches_first_stop = get_flag(lua, GOAL, "watches_first_stop")};
    read_breakpoints(lua, &goal);
    read_watches(lua, &goal);

    // Its user values keep alive what the search borrows.
    static const int KEPT[] = {GOAL, BREAKPOINTS, WATCHES};
    Search **search = (Search **)lua_newuserdatauv(lua, sizeof(Search *), COUNT_OF(KEPT));
    *search = search_create(from, &goal);
    luaL_setmetatable(lua, SEARCH_TYPE);
    for (int i = 0; i < (int)COUNT_OF(KEPT); i++) {
        lua_pushvalue(lua, KEPT[i]);
        lua_setiuservalue(lua, -2, i + 1);
    }
    return 1;
}

static void push_finding(lua_State *lua, const Finding *finding) {
    static const char *const REASONS[] = {
        [REASON_STEP] = "step", [REASON_BREAKPOINT] = "breakpoint", [REASON_CHANGE] = "change"};
    push_moment(lua, finding->moment);
    table_set_text(lua, "reason", REASONS[finding->reason]);
    table_set_integer(lua, "index", (lua_Integer)finding->index + 1);
    if (finding->reason != REASON_CHANGE) return;

    push_decoded(lua, &finding->before);
    lua_setfield(lua, -2, "before");
    push_decoded(lua, &finding->after);
    lua_setfield(lua, -2, "after");
}

static int run_search(lua_State *lua) {
    static const char *const STATES[] = {[SEARCH_RUNNING] = "running",
                                         [SEARCH_FOUND] = "found",
                                         [SEARCH_EMPTY] = "empty",
                                         [SEARCH_FAILED] = "failed"};
    Search *search = *(Search **)luaL_checkudata(lua, 1, SEARCH_TYPE);
    luaL_argcheck(lua, search, 1, "the search has been closed");
    uint64_t last_tick = (uint64_t)luaL_optinteger(lua, 3, LUA_MAXINTEGER);
    SearchState state =
        search_run(search, shared_timeline(lua), luaL_checknumber(lua, 2), last_tick);

    lua_pushstring(lua, STATES[state]);
    if (state == SEARCH_FOUND)
        push_finding(lua, search_finding(search));
    else if (state == SEARCH_FAILED)
        lua_pushstring(lua, search_problem(search));
    else
        lua_pushinteger(lua, (lua_Integer)search_tick(search));
    return 2;
}

static int close_search(lua_State *lua) {
    Search **search = (Search **)luaL_checkudata(lua, 1, SEARCH_TYPE);
    search_destroy(*search);
    *search = NULL;
    return 0;
}

// Its upvalue, and that of every function that it makes, holds the TimelineGetter.
static int open_native(lua_State *lua) {
    static const luaL_Reg METHODS[] = {
        {"run", run_search}, {"close", close_search}, {"__gc", close_search}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"error_moment", error_moment}, {"check_subject", check_subject}, {"look", look},
        {"end_look", end_look},         {"search", new_search},           {0}};

    luaL_newmetatable(lua, SEARCH_TYPE);
    lua_pushvalue(lua, lua_upvalueindex(1));
    luaL_setfuncs(lua, METHODS, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");

    lua_newtable(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    luaL_setfuncs(lua, FUNCTIONS, 1);
    return 1;
}

// The upvalues are the file and its folder.
static int load_module(lua_State *lua) {
    const EmbeddedFile *file = lua_touserdata(lua, lua_upvalueindex(1));
    const char *folder = lua_tostring(lua, lua_upvalueindex(2));
    const char *name = lua_pushfstring(lua, "@%s/%s", folder, file->name);
    if (luaL_loadbufferx(lua, file->data, file->size, name, "t") != LUA_OK) return lua_error(lua);
    lua_call(lua, 0, 1);
    return 1;
}

void debugger_preload(lua_State *lua, const char *folder, const EmbeddedFile *files) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const EmbeddedFile *file = files; file->name; file++) {
        lua_pushfstring(lua, "%s.", folder);
        lua_pushlstring(lua, file->name, strcspn(file->name, "."));
        luaL_gsub(lua, lua_tostring(lua, -1), "/", ".");
        lua_remove(lua, -2);
        lua_concat(lua, 2);

        lua_pushlightuserdata(lua, (void *)file);
        lua_pushstring(lua, folder);
        lua_pushcclosure(lua, load_module, 2);
        lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);
}

void debugger_open(lua_State *lua, TimelineGetter *getter) {
    debugger_preload(lua, "debugger", embedded_debugger);

    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    shared_push_getter(lua, getter);
    lua_pushcclosure(lua, open_native, 1);
    lua_setfield(lua, -2, "debugger.native");
    lua_pop(lua, 1);
}
