// scene: its configuration, its clock, and the ways to leave it.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/api_level.h"
#include "sim/game/module.h"
#include "sim/game/run.h"
#include "sim/value.h"

#include <stdio.h>
#include <string.h>

enum { CONFIG_FIELD_LIMIT = 16 };

static void check_config_names(lua_State *lua) {
    check_table(lua, 1, "the configuration");
    // First, since a scene for a later release may have options that this one has never heard of.
    if (check_option_range(lua, 1, "api", 1, CHECK_LIMIT, 1) > API_LATEST)
        script_raise(lua, "this scene needs a newer Orrery: this one has api %d", API_LATEST);

    const char *names[CONFIG_FIELD_LIMIT] = {0};
    int count = 0;
    for (; CONFIG_FIELDS[count].name; count++) names[count] = CONFIG_FIELDS[count].name;
    names[count] = "touch";
    check_options(lua, 1, names);
}

static int scene_config(lua_State *lua) {
    Game *game = game_of(lua);
    if (sim_of(lua)->top_level_depth == 0)
        script_raise(lua, "call this at the top level of a file, outside any function");
    check_config_names(lua);

    // Into a copy, so that a bad value changes nothing.
    Settings settings = game->settings;
    for (const Field *field = CONFIG_FIELDS; field->name; field++) {
        if (check_option(lua, 1, field->name)) field_store(lua, field, &settings, -1);
        lua_settop(lua, 1);
    }
    if (check_option(lua, 1, "id")) settings.config.has_own_id = true;
    if (check_option(lua, 1, "touch")) bind_touch_check_controls(lua, lua_gettop(lua), &settings);

    // The camera stays centred on a screen of the new size, unless the scene has placed it.
    Vec2 old_center = vec2_scale(game_screen(game), 0.5);
    if (vec2_distance(settings.camera.pos, old_center) == 0)
        settings.camera.pos = (Vec2){settings.config.width / 2.0, settings.config.height / 2.0};

    bool raises_api = settings.api > game->settings.api;
    game->settings = settings;
    if (raises_api) api_level_check_kinds(lua);
    return 0;
}

static int start_next(lua_State *lua, const char *file, int data) {
    Sim *sim = sim_of(lua);
    buffer_clear(&sim->scratch);
    value_encode(lua, data, VALUE_EXACT, &sim->scratch);
    lua_pushlstring(lua, sim->scratch.data, sim->scratch.size);
    slot_set(lua, SLOT_SCENE, "next_data");
    snprintf(sim->game->next_file, sizeof sim->game->next_file, "%.*s", FILES_PATH_LIMIT, file);
    return 0;
}

static int scene_restart(lua_State *lua) {
    game_require_play(lua, "restart");
    lua_settop(lua, 1);
    return start_next(lua, lua_pushstring(lua, game_of(lua)->file), 1);
}

static int scene_switch(lua_State *lua) {
    Sim *sim = sim_of(lua);
    game_require_play(lua, "switch scenes");
    lua_settop(lua, 2);

    const char *path = check_string(lua, 1, "the scene's file");
    size_t length = strlen(path);
    if (length < 4 || strcasecmp(path + length - 4, ".lua") != 0)
        path = lua_pushfstring(lua, "%s.lua", path);

    Failure failure;
    const Blob *blob = files_read(sim->options.files, path, sim->game->revision, &failure);
    if (!blob) script_raise(lua, "%s", failure.message);
    return start_next(lua, blob->path, 2);
}

static int scene_quit(lua_State *lua) {
    game_require_play(lua, "quit");
    SimOutput *output = &sim_of(lua)->output;
    output->quit_status =
        lua_isnoneornil(lua, 1) ? 0 : (int)check_integer(lua, 1, "the status", 0, 255);
    output->quit = true;
    return 0;
}

static int scene_watch(lua_State *lua) {
    const char *name = check_string(lua, 1, "the name");
    if (strlen(name) > WATCH_NAME_LIMIT)
        script_raise(lua, "the name is limited to %d bytes", WATCH_NAME_LIMIT);

    Game *game = game_of(lua);
    Watched watched = {.id = watch_id(name), .type = WATCHED_VEC};
    memcpy(watched.name, name, strlen(name));
    if (lua_isnoneornil(lua, 2)) {
        if (game->watches) watch_remove(game->watches, watched.id);
        return 0;
    }

    // Any number will do: one that has gone to infinity is just what is being looked for.
    if (lua_type(lua, 2) == LUA_TNUMBER) {
        watched.type = lua_isinteger(lua, 2) ? WATCHED_INTEGER : WATCHED_FLOAT;
        watched.value.x = lua_tonumber(lua, 2);
    } else {
        const VecObject *vec = object_test(lua, 2, &VEC_TYPE);
        if (!vec) check_fail_value(lua, 2, "the value", "a number, a vec or nil");
        watched.value = game_clamp_point(vec->value);
    }

    if (!game->watches) game->watches = heap_alloc_zeroed(sim_of(lua)->heap, sizeof(Watches));
    if (!game->watches) script_stop_for_memory(lua);
    if (!watch_set(game->watches, &watched))
        script_raise(lua, "a scene is limited to %d watches; give one nil to end it", WATCH_LIMIT);
    return 0;
}

// The top level always sees the first moment, or each reload would take its results for edits.
static bool at_top_level(lua_State *lua) {
    return sim_of(lua)->top_level_depth > 0;
}

static void push_tick(lua_State *lua) {
    lua_pushinteger(lua, at_top_level(lua) ? 0 : game_of(lua)->tick);
}

static void push_time(lua_State *lua) {
    lua_pushnumber(lua, at_top_level(lua) ? 0 : game_of(lua)->time.now);
}

static void push_seed(lua_State *lua) {
    lua_pushinteger(lua, game_of(lua)->seed);
}

static void push_arguments(lua_State *lua) {
    slot_get(lua, SLOT_SCENE, "args");
}

static void push_width(lua_State *lua) {
    lua_pushinteger(lua, game_of(lua)->settings.config.width);
}

static void push_height(lua_State *lua) {
    lua_pushinteger(lua, game_of(lua)->settings.config.height);
}

static void push_center(lua_State *lua) {
    vec_push(lua, vec2_scale(game_screen(game_of(lua)), 0.5));
}

void bind_scene(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"config", scene_config}, {"restart", scene_restart}, {"switch", scene_switch},
        {"quit", scene_quit},     {"watch", scene_watch},     {0},
    };
    static const Reading READINGS[] = {
        {"tick", push_tick},
        {"time", push_time},
        {"seed", push_seed},
        {"args", push_arguments},
        {"width", push_width, .note = stamps_note_screen_size},
        {"height", push_height, .note = stamps_note_screen_size},
        {"center", push_center, .note = stamps_note_screen_size},
        {0},
    };
    static const char *const CALLBACKS[] = {"layout",   "init", "update", "reloaded",
                                            "backdrop", "draw", "hud",    NULL};
    static const Module MODULE = {
        .name = "scene",
        .functions = FUNCTIONS,
        .settings = SCENE_FIELDS,
        .readings = READINGS,
        .callbacks = CALLBACKS,
    };

    const SimOptions *options = &sim_of(lua)->options;
    lua_newtable(lua);
    for (int i = 0; i < options->argument_count; i++) {
        lua_pushstring(lua, options->arguments[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    slot_set(lua, SLOT_SCENE, "args");
    module_push(lua, &MODULE);
}
