// What the Lua layer asks of the game: files, output, the time, and the meaning of userdata.
#include "script/program.h"
#include "sim/entities/api_level.h"
#include "sim/entities/bodies.h"
#include "sim/entities/foreign_words.h"
#include "sim/game/notes.h"
#include "sim/loop/loop.h"

#include <stdio.h>
#include <string.h>

enum { PRINT_LIMIT = 64 << 20, WARNING_LIMIT = 500 }; // in bytes

extern const EmbeddedFile embedded_library[];

// A scene's own file comes before the engine's library of that name.
static bool read_file(lua_State *lua, const char *path, Buffer *contents, Failure *failure) {
    const Sim *sim = sim_of(lua);
    const Blob *blob = files_read(sim->options.files, path, sim->game->revision, failure);
    const EmbeddedFile *library =
        script_is_library_path(path) ? embedded_find(embedded_library, path) : NULL;
    if (!blob && !library) return false;

    buffer_resize(contents, 0);
    buffer_append(contents, blob ? blob->data : library->data, blob ? blob->size : library->size);
    return true;
}

static void print_line(lua_State *lua, const char *text, size_t size, bool warning) {
    Buffer *printed = &sim_of(lua)->output.printed;
    if (warning) {
        game_warn(lua, "%.*s", size < WARNING_LIMIT ? (int)size : WARNING_LIMIT, text);
    } else if (size >= PRINT_LIMIT || printed->size + size >= PRINT_LIMIT) {
        buffer_clear(printed);
        script_stop(lua, "too much printing: one tick is limited to %d MB", PRINT_LIMIT >> 20);
    } else {
        buffer_append(printed, text, size);
        buffer_append_text(printed, "\n");
    }
}

// A top level always sees 0, so that it makes the same values on every reload.
static double read_clock(lua_State *lua) {
    return sim_of(lua)->top_level_depth > 0 ? 0 : game_of(lua)->unscaled_time.now;
}

static bool is_main_file(const ScriptTopLevel *top_level) {
    return top_level->depth == 0 && !top_level->lazy;
}

static bool is_required_in_play(const ScriptTopLevel *top_level) {
    return top_level->depth == 0 && top_level->lazy && !top_level->staging;
}

// Each module's top level has random numbers of its own, so that they come out the same on a
// reload, whenever it was first required and whatever the other files have drawn. The main file
// starts the game's own sequence, which is how math.randomseed there comes to hold.
static void enter_top_level(lua_State *lua, const ScriptTopLevel *top_level) {
    Sim *sim = sim_of(lua);
    Game *game = sim->game;
    if (sim->top_level_depth == TOP_LEVEL_DEPTH_LIMIT)
        script_stop(lua, "modules require each other too deeply");

    if (is_main_file(top_level)) game->settings = game->defaults;
    if (is_required_in_play(top_level)) sim->before_lazy_module = game->settings;

    const char *file = top_level->file;
    uint64_t stream = is_main_file(top_level) ? 0 : hash_of(file, strlen(file));
    sim->outer_rngs[sim->top_level_depth++] = game->rng;
    game->rng = rng_seeded((uint64_t)game->seed + stream);
}

static void leave_top_level(lua_State *lua, const ScriptTopLevel *top_level) {
    Sim *sim = sim_of(lua);
    Game *game = sim->game;
    sim->top_level_depth--;

    // Only the main file's first run leaves its random numbers to the game.
    if (!is_main_file(top_level) || top_level->staging)
        game->rng = sim->outer_rngs[sim->top_level_depth];

    if (sim->top_level_depth == 0) api_level_forget_kinds(lua);
    if (is_required_in_play(top_level)) {
        settings_merge(lua, &game->declared, &sim->before_lazy_module, &game->settings, false);
        api_level_follow(lua, sim->before_lazy_module.api);
    }
}

static void mark_top_level(lua_State *lua, const ScriptTopLevel *top_level, bool entering) {
    if (entering)
        enter_top_level(lua, top_level);
    else
        leave_top_level(lua, top_level);
}

static void explain_absence(lua_State *lua, int owner, const char *name, char *text, size_t size) {
    const char *advice = foreign_function_advice(lua, owner, name);
    if (advice) snprintf(text, size, "%s", advice);

    int api = api_level_needed(lua, owner, name);
    if (api == 0) return;

    const char *scope = lua_isnil(lua, owner) ? "on a body, wall or joint, " : "";
    snprintf(text, size, "%s%s needs scene.config { api = %d }", scope, name, api);
}

static bool describe(lua_State *lua, int index, Buffer *text) {
    const ObjectType *type = object_type(lua, index);
    if (!type) return false;

    // A live body goes by its kind's name, as in "Ball #12".
    const BodyObject *body = type == &BODY_TYPE ? lua_touserdata(lua, index) : NULL;
    if (body && body_is_alive(body) && body->use->name[0])
        buffer_printf(text, "%s #%llu", body->use->name, (unsigned long long)body->serial);
    else
        type->describe(lua_touserdata(lua, index), text);
    return true;
}

// Also pushes the object's user values, for the caller to hash, and returns how many.
static int hash(lua_State *lua, int index, Hasher *hasher) {
    const ObjectType *type = object_type(lua, index);
    if (!type) return 0;
    index = lua_absindex(lua, index);
    type->hash(lua_touserdata(lua, index), hasher);
    for (int i = 1; i <= type->user_values; i++) lua_getiuservalue(lua, index, i);
    return type->user_values;
}

// A body's hash has its colour, which an edit to its kind changes.
static uint64_t identify(lua_State *lua, int index) {
    const BodyObject *body = object_test(lua, index, &BODY_TYPE);
    return body && body->from_layout ? body->serial : 0;
}

ScriptHost host_for(Sim *sim) {
    static const char *const START_FUNCTIONS[] = {"scene.init", NULL};
    return (ScriptHost){
        .context = sim,
        .read_file = read_file,
        .print = print_line,
        .clock = read_clock,
        .top_level = mark_top_level,
        .describe = describe,
        .hash = hash,
        .identify = identify,
        .is_kind = kind_test,
        .explain_absence = explain_absence,
        .start_functions = START_FUNCTIONS,
    };
}
