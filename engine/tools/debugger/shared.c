#include "tools/debugger/shared.h"

#include "base/os/clock.h"
#include "script/table.h"

#include <lauxlib.h>

static const char *const MODES[] = {[TIMELINE_LIVE] = "live",
                                    [TIMELINE_RESUMING] = "resuming",
                                    [TIMELINE_LOOPING] = "looping",
                                    [TIMELINE_PLAYING] = "playing",
                                    [TIMELINE_PAUSED] = "paused",
                                    [TIMELINE_STOPPED] = "stopped",
                                    NULL};

void shared_push_getter(lua_State *lua, TimelineGetter *getter) {
    *(TimelineGetter **)lua_newuserdatauv(lua, sizeof getter, 0) = getter;
}

Timeline *shared_timeline(lua_State *lua) {
    TimelineGetter **getter = (TimelineGetter **)lua_touserdata(lua, lua_upvalueindex(1));
    return (*getter)(lua);
}

static int read_clock(lua_State *lua) {
    lua_pushnumber(lua, clock_now());
    return 1;
}

static int set_mode(lua_State *lua) {
    int mode = luaL_checkoption(lua, 1, NULL, MODES);
    luaL_argcheck(lua, mode != TIMELINE_LOOPING && mode != TIMELINE_STOPPED, 1, "cannot be set");
    timeline_set_mode(shared_timeline(lua), (TimelineMode)mode);
    return 0;
}

static int source_version(lua_State *lua) {
    Timeline *timeline = shared_timeline(lua);
    const Sim *sim = timeline_sim(timeline);
    const Files *files = sim_options(sim)->files;
    bool is_of_the_past = lua_toboolean(lua, 2) && timeline_status(timeline).has_game;
    uint32_t revision = is_of_the_past ? sim_revision(sim) : files_revision(files);

    uint32_t version = files_find_id(files, luaL_checkstring(lua, 1), revision);
    if (version) lua_pushinteger(lua, version);
    return version != 0;
}

static int source_text(lua_State *lua) {
    const Files *files = sim_options(timeline_sim(shared_timeline(lua)))->files;
    const Blob *blob = files_blob(files, (uint32_t)luaL_optinteger(lua, 1, 0));
    if (blob) lua_pushlstring(lua, blob->data, blob->size);
    return blob != NULL;
}

void shared_open(lua_State *lua, TimelineGetter *getter) {
    static const luaL_Reg FUNCTIONS[] = {{"clock", read_clock},
                                         {"set_mode", set_mode},
                                         {"source_version", source_version},
                                         {"source_text", source_text},
                                         {0}};
    shared_push_getter(lua, getter);
    luaL_setfuncs(lua, FUNCTIONS, 1);
}

void shared_set_status(lua_State *lua, const Timeline *timeline) {
    TimelineStatus status = timeline_status(timeline);
    table_set_text(lua, "mode", MODES[status.mode]);
    table_set_flag(lua, "has_game", status.has_game);
    table_set_flag(lua, "has_draft", status.has_draft);
    table_set_flag(lua, "is_replay", status.is_replay);
    table_set_integer(lua, "tick", (lua_Integer)status.tick);
    table_set_integer(lua, "first_tick", (lua_Integer)status.first_tick);
    table_set_integer(lua, "last_tick", (lua_Integer)status.last_tick);
    table_set_integer(lua, "start_revision", status.start_revision);
}
