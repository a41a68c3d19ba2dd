// Trials of "what if", and the values that the scene watches.
#include "sim/inspect.h"
#include "tools/editor/bridge.h"

static Study *check_study(lua_State *lua) {
    Study *study = tools_of(lua)->study;
    if (!study) luaL_error(lua, "there is no study");
    return study;
}

static int end_study(lua_State *lua) {
    Tools *tools = tools_of(lua);
    study_destroy(tools->study);
    tools->study = NULL;
    return 0;
}

// begin_study(first, last, ids) -> the presses in that span, or nothing.
static int begin_study(lua_State *lua) {
    uint64_t first = (uint64_t)luaL_checkinteger(lua, 1);
    uint64_t last = (uint64_t)luaL_checkinteger(lua, 2);
    uint64_t ids[GHOST_LIMIT];
    size_t count = bridge_check_ids(lua, 3, ids);

    Tools *tools = tools_of(lua);
    end_study(lua);
    tools->study = study_create(tools->timeline, first, last, ids, count);
    if (!tools->study) return 0;

    const Press *presses = study_presses(tools->study, &count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(lua, 0, 4);
        table_set_text(lua, "key", key_name(presses[i].key));
        table_set_integer(lua, "tick", (lua_Integer)presses[i].tick);
        table_set_integer(lua, "most_early", presses[i].most_early);
        table_set_integer(lua, "most_late", presses[i].most_late);
        table_append(lua, -2);
    }
    return 1;
}

static int try_edit(lua_State *lua) {
    Variation variation = {.file = luaL_checkstring(lua, 1)};
    variation.text = luaL_checklstring(lua, 2, &variation.size);
    study_try(check_study(lua), &variation);
    return 0;
}

static int try_shift(lua_State *lua) {
    Study *study = check_study(lua);
    size_t count = 0;
    const Press *presses = study_presses(study, &count);
    size_t index = (size_t)luaL_checkinteger(lua, 1) - 1;
    lua_Integer shift = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, index < count, 1, "no such press");
    luaL_argcheck(lua, shift >= -presses[index].most_early && shift <= presses[index].most_late, 2,
                  "too far");

    study_try(study, &(Variation){.press = index, .shift = (int)shift});
    return 0;
}

// run_trial(seconds, ids) -> its result, or nothing while there is more to do.
static int run_trial(lua_State *lua) {
    Study *study = check_study(lua);
    uint64_t ids[GHOST_LIMIT];
    size_t count = bridge_check_ids(lua, 2, ids);
    if (study_run(study, luaL_checknumber(lua, 1))) return 0;

    TrialResult result = study_result(study);
    lua_createtable(lua, 0, 3);
    table_set_flag(lua, "has_failed", result.has_failed);
    table_set_integer(lua, "tallies", (lua_Integer)result.tallies);

    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        const GhostPath *path = study_path(study, i);
        lua_newtable(lua);
        bridge_set_path(lua, "path", path);
        bool lasts =
            path->points.count > 0 && path->first_tick + path->points.count == result.last_tick + 1;
        table_set_flag(lua, "lasts", lasts);
        lua_rawseti(lua, -2, (lua_Integer)ids[i]);
    }
    lua_setfield(lua, -2, "ghosts");
    return 1;
}

static int watches(lua_State *lua) {
    const Watches *all = bridge_has_game(lua) ? sim_watches(bridge_sim(lua)) : NULL;
    if (!all) return 0;

    lua_createtable(lua, (int)all->count, 0);
    for (size_t i = 0; i < all->count; i++) {
        const Watched *watched = &all->items[i];
        lua_createtable(lua, 0, 4);
        table_set_text(lua, "name", watched->name);
        table_set_integer(lua, "id", (lua_Integer)watched->id);
        table_set_number(lua, watched->type == WATCHED_VEC ? "x" : "value", watched->value.x);
        if (watched->type == WATCHED_VEC) table_set_number(lua, "y", watched->value.y);
        table_append(lua, -2);
    }
    return 1;
}

void bridge_open_study(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"begin_study", begin_study},
                                         {"end_study", end_study},
                                         {"try_edit", try_edit},
                                         {"try_shift", try_shift},
                                         {"run_trial", run_trial},
                                         {"watches", watches},
                                         {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
