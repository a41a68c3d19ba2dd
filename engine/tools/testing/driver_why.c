// game:why, which scripts/api/test.lua describes.
#include "script/table.h"
#include "sim/value.h"
#include "timeline/debugger.h"
#include "tools/testing/driver_game.h"

#include <math.h>

// Pushes the next of the values encoded in a buffer, or nil.
static void push_next(lua_State *lua, const char **next, const char *end) {
    if (*next == end || !value_decode(lua, next, end)) lua_pushnil(lua);
}

// The copy holds a text, and then the value.
static void set_copy(lua_State *lua, const char *name, const Buffer *copy) {
    const char *next = buffer_text(copy);
    const char *end = next + copy->size;
    push_next(lua, &next, end);
    lua_pop(lua, 1);
    push_next(lua, &next, end);
    lua_setfield(lua, -2, name);
}

static const char *cause_of(Activity activity, bool has_line) {
    if (activity == ACTIVITY_DRAG || (activity == ACTIVITY_BREAK && !has_line)) return "physics";
    bool has_own_name =
        activity == ACTIVITY_PHYSICS || activity == ACTIVITY_RELOAD || activity == ACTIVITY_CONSOLE;
    return has_own_name ? activity_name(activity) : "script";
}

// The answer is on top.
static void add_view(lua_State *lua, const StopView *view) {
    int answer = lua_gettop(lua);
    const char *next = buffer_text(&view->encoded);
    push_next(lua, &next, next + view->encoded.size);
    lua_getfield(lua, answer + 1, "frames");
    bool has_line = lua_rawgeti(lua, -1, 1) == LUA_TTABLE;
    if (has_line) {
        lua_getfield(lua, -1, "file");
        lua_setfield(lua, answer, "file");
        lua_getfield(lua, -1, "line");
        lua_setfield(lua, answer, "line");
    }
    lua_pushstring(lua, cause_of(view->activity, has_line));
    lua_setfield(lua, answer, "cause");

    if (lua_getfield(lua, answer + 1, "touched") == LUA_TTABLE) {
        int touched = lua_gettop(lua);
        lua_newtable(lua);
        for (lua_Integer i = 1; lua_rawgeti(lua, touched, i) == LUA_TTABLE; i++) {
            if (lua_getfield(lua, -1, "body") == LUA_TNIL) lua_getfield(lua, -2, "wall");
            table_append(lua, touched + 1);
            lua_settop(lua, touched + 1);
        }
        lua_pop(lua, 1);
        lua_setfield(lua, answer, "touched");
    }
    lua_settop(lua, answer);
}

int driver_why(lua_State *lua) {
    Timeline *timeline = driver_check_game(lua)->timeline;
    const char *subject = luaL_checkstring(lua, 2);
    TimelineStatus status = timeline_status(timeline);
    if (!status.has_game) return luaL_error(lua, "the game is not running");

    Failure failure;
    if (!sim_check_subject(timeline_sim(timeline), subject, &failure))
        return luaL_error(lua, "%s", failure.message);

    Goal goal = {.is_backwards = true, .watches = &subject, .watch_count = 1};
    Search *search = search_create((Moment){.tick = status.tick, .stop = MOMENT_END}, &goal);
    SearchState state = search_run(search, timeline, INFINITY, status.tick);
    const Finding *finding = search_finding(search);

    StopView view = {0};
    bool has_failed = state == SEARCH_FAILED;
    if (has_failed) failure_set(&failure, "%s", search_problem(search));
    if (state == SEARCH_FOUND)
        has_failed = !timeline_look(timeline, finding->moment, &(Look){.touching = subject}, &view,
                                    &failure);

    lua_pushnil(lua);
    if (state == SEARCH_FOUND && !has_failed) {
        lua_newtable(lua);
        table_set_integer(lua, "tick", (lua_Integer)finding->moment.tick);
        set_copy(lua, "before", &finding->before);
        set_copy(lua, "after", &finding->after);
        add_view(lua, &view);
    }

    buffer_free(&view.encoded);
    search_destroy(search);
    return has_failed ? luaL_error(lua, "%s", failure.message) : 1;
}
