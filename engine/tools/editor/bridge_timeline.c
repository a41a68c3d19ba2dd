// Moving in time, marks and ghosts.
#include "base/os/clock.h"
#include "tools/debugger/shared.h"
#include "tools/editor/bridge.h"

#include <stdio.h>

static Timeline *timeline_of(lua_State *lua) {
    return tools_of(lua)->timeline;
}

static uint64_t check_tick(lua_State *lua, int index) {
    lua_Integer tick = luaL_checkinteger(lua, index);
    return tick > 0 ? (uint64_t)tick : 0;
}

// Fills in the table that it is given.
static int read_status(lua_State *lua) {
    TimelineStatus status = timeline_status(timeline_of(lua));
    const Sim *sim = bridge_sim(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);

    shared_set_status(lua, timeline_of(lua));
    table_set_text(lua, "file", status.has_game ? sim_scene_file(sim) : sim_options(sim)->main);
    table_set_flag(lua, "has_error", timeline_error(timeline_of(lua)) != NULL);
    table_set_flag(lua, "is_tracing", status.is_tracing);
    table_set_flag(lua, "is_working", tools_of(lua)->is_working);

    table_set_integer(lua, "input_end", (lua_Integer)status.input_end);
    table_set_integer(lua, "tick_rate", sim_config(sim)->tick_rate);
    table_set_integer(lua, "revision", files_revision(sim_options(sim)->files));
    return 1;
}

static int set_speed(lua_State *lua) {
    tools_of(lua)->speed = luaL_checknumber(lua, 1);
    return 0;
}

static int seek(lua_State *lua) {
    timeline_scrub(timeline_of(lua), check_tick(lua, 1), luaL_optnumber(lua, 2, INFINITY));
    return 0;
}

static int step(lua_State *lua) {
    lua_pushboolean(lua, timeline_step(timeline_of(lua)));
    return 1;
}

static int loop(lua_State *lua) {
    timeline_loop(timeline_of(lua), check_tick(lua, 1), check_tick(lua, 2));
    tools_of(lua)->is_working = true;
    return 0;
}

// As one pass of a loop, which writes no save data and cannot quit.
static int advance(lua_State *lua) {
    Timeline *timeline = timeline_of(lua);
    double deadline = clock_now() + luaL_checknumber(lua, 2);
    timeline_loop(timeline, timeline_status(timeline).tick, check_tick(lua, 1));
    uint64_t last = timeline_status(timeline).loop_last;

    while (timeline_tick(timeline)) {
        if (timeline_status(timeline).tick >= last || clock_now() >= deadline) break;
    }

    if (timeline_status(timeline).mode == TIMELINE_LOOPING)
        timeline_set_mode(timeline, TIMELINE_PAUSED);
    return 0;
}

static int rerun(lua_State *lua) {
    bool has_rerun = timeline_rerun(timeline_of(lua));
    // The terminal may just have been told that an edit needs a restart.
    if (has_rerun) (void)fputs("running again from the start, with the latest files\n", stderr);
    lua_pushboolean(lua, has_rerun);
    return 1;
}

static int restart(lua_State *lua) {
    Event event = {
        .type = EVENT_RESTART,
        .revision = files_revision(sim_options(bridge_sim(lua))->files),
    };
    lua_pushboolean(lua, timeline_apply(timeline_of(lua), &event));
    return 1;
}

// marks(first, last, columns) -> the flags of the marks in each column of the bar.
static int marks(lua_State *lua) {
    uint64_t first = check_tick(lua, 1);
    uint64_t last = check_tick(lua, 2);
    uint64_t columns = check_tick(lua, 3);
    size_t count = 0;
    const Mark *all = timeline_marks(timeline_of(lua), &count);

    lua_newtable(lua);
    for (size_t i = count; i-- > 0 && all[i].tick >= first && last > first;) {
        if (all[i].tick > last) continue;
        lua_Integer column = (lua_Integer)((all[i].tick - first) * columns / (last - first));

        // result[column] |= flags
        lua_rawgeti(lua, -1, column);
        lua_pushinteger(lua, lua_tointeger(lua, -1) | all[i].flags);
        lua_rawseti(lua, -3, column);
        lua_pop(lua, 1);
    }
    return 1;
}

size_t bridge_check_ids(lua_State *lua, int index, uint64_t ids[GHOST_LIMIT]) {
    luaL_checktype(lua, index, LUA_TTABLE);
    size_t count = 0;
    for (; count < GHOST_LIMIT && count < lua_rawlen(lua, index); count++) {
        lua_rawgeti(lua, index, (lua_Integer)count + 1);
        ids[count] = (uint64_t)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    return count;
}

static int set_ghosts(lua_State *lua) {
    uint64_t bodies[GHOST_LIMIT];
    size_t count = bridge_check_ids(lua, 1, bodies);
    lua_Integer ticks = luaL_checkinteger(lua, 2);
    timeline_set_ghosts(timeline_of(lua), bodies, count,
                        ticks < GHOST_TICK_LIMIT ? (int)ticks : GHOST_TICK_LIMIT);
    return 0;
}

void bridge_set_path(lua_State *lua, const char *name, const GhostPath *path) {
    lua_pushlstring(lua, path->points.count > 0 ? (const char *)path->points.items : "",
                    path->points.count * sizeof(Vec2));
    lua_setfield(lua, -2, name);

    lua_pushfstring(lua, "%s_angles", name);
    lua_pushlstring(lua, path->points.count > 0 ? (const char *)path->angles.items : "",
                    path->points.count * sizeof(double));
    lua_rawset(lua, -3);
}

static int ghosts(lua_State *lua) {
    size_t count = 0;
    const Ghost *all = timeline_ghosts(timeline_of(lua), &count);

    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_newtable(lua);
        bridge_set_path(lua, "path", &all[i].path);
        bridge_set_path(lua, "before", &all[i].before);
        lua_rawseti(lua, -2, (lua_Integer)all[i].body);
    }
    return 1;
}

void bridge_open_timeline(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"read_status", read_status},
                                         {"set_speed", set_speed},
                                         {"seek", seek},
                                         {"step", step},
                                         {"loop", loop},
                                         {"advance", advance},
                                         {"rerun", rerun},
                                         {"restart", restart},
                                         {"marks", marks},
                                         {"set_ghosts", set_ghosts},
                                         {"ghosts", ghosts},
                                         {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
