#include "sim/game/run.h"

#include "script/program.h"
#include "sim/bind/check.h"
#include "sim/game/checkpoint.h"
#include "sim/game/game.h"

#include <stdio.h>

enum { LOAD_TIME_FACTOR = 3 };

void game_require_play(lua_State *lua, const char *deed) {
    if (sim_of(lua)->top_level_depth == 0) return;
    script_raise(lua,
                 "cannot %s at the top level of a file, which runs again on every save; do it in "
                 "scene.init or scene.layout",
                 deed);
}

bool game_push_callback(lua_State *lua, const char *name) {
    script_push_module(lua, "scene");
    bool found = check_option(lua, -1, name);
    lua_remove(lua, found ? -2 : -1);
    return found;
}

bool game_call_scene(lua_State *lua, const char *name, int arguments) {
    if (!game_push_callback(lua, name)) {
        lua_pop(lua, arguments);
        return false;
    }
    if (!lua_isfunction(lua, -1) && !lua_istable(lua, -1))
        script_raise(lua, "scene.%s must be a function, not a %s", name, luaL_typename(lua, -1));

    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 0);
    return true;
}

void game_call_library(lua_State *lua, const char *file, const char *name, int arguments) {
    slot_get(lua, SLOT_LIBRARY, file);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 0);
}

bool game_run(Sim *sim, lua_CFunction function, void *argument, double seconds) {
    // A run that was stopped by a limit may have left these behind.
    if (sim->paint_depth > 0) sim->list = sim->interrupted;
    sim->paint_depth = sim->top_level_depth = 0;
    sim->phase = SIM_PHASE_TOUCHES;

    sim->saves_before_run = sim->output.saves.count;
    if (script_run(sim->script, sim->game->lua, function, argument, seconds)) return true;

    sim->error = *script_error(sim->script);
    if (!sim->error.file[0])
        snprintf(sim->error.file, sizeof sim->error.file, "%.*s", SCRIPT_PATH_SIZE - 1,
                 sim->game->file);
    return false;
}

bool game_try(Sim *sim, lua_CFunction function, void *argument, double seconds) {
    ScriptError error = sim->error;
    checkpoint_take(sim, &sim->before_trial);
    bool succeeded = game_run(sim, function, argument, seconds);
    checkpoint_return(sim, &sim->before_trial);
    sim->error = error;
    return succeeded;
}

double game_load_seconds(const Sim *sim) {
    return sim->options.time_limit * LOAD_TIME_FACTOR;
}
