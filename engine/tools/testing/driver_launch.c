// Making and closing a test's games. scripts/driver/launch.lua has checked the options.
#include "timeline/recording.h"
#include "tools/testing/driver_game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRINTED_LIMIT = 64 << 20 };

static void on_print(void *context, const char *text, size_t size) {
    TestGame *game = context;
    if (game->echoes) (void)fwrite(text, 1, size, stdout);
    if (game->printed.size < PRINTED_LIMIT) buffer_append(&game->printed, text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    (void)kind;
    TestGame *game = context;
    if (game->echoes && puts(text) >= 0) (void)fflush(stdout);
    if (game->notes.size < PRINTED_LIMIT) buffer_append(&game->notes, text, strlen(text) + 1);
}

static void on_error(void *context, const ScriptError *error) {
    TestGame *game = context;
    game->error = *error;
    game->has_error = game->is_error_new = true;
}

static void on_quit(void *context, int status) {
    TestGame *game = context;
    game->has_quit = true;
    game->quit_status = status;
}

void driver_close_game(TestGame *game) {
    timeline_destroy(game->timeline);
    files_destroy(game->files);
    buffer_free(&game->printed);
    buffer_free(&game->notes);
    buffer_free(&game->text);
    draw_free(&game->touch_controls);
    free(game->picture.pixels);
    *game = (TestGame){0};
}

// These read the options, at index 1, and leave the value on the stack.
static double number_option(lua_State *lua, const char *name, double otherwise) {
    return lua_getfield(lua, 1, name) == LUA_TNUMBER ? lua_tonumber(lua, -1) : otherwise;
}
static const char *text_option(lua_State *lua, const char *name) {
    return lua_getfield(lua, 1, name) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
}
static bool flag_option(lua_State *lua, const char *name) {
    lua_getfield(lua, 1, name);
    return lua_toboolean(lua, -1);
}

// Leaves the game at index 2.
static TestGame *push_game(lua_State *lua, TimelineOptions *options) {
    lua_settop(lua, 1);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);

    TestGame *game = lua_newuserdatauv(lua, sizeof *game, 0);
    *game = (TestGame){.driver = lua_touserdata(lua, lua_upvalueindex(1))};
    luaL_setmetatable(lua, GAME_TYPE);
    game->echoes = flag_option(lua, "echo");

    const DriverOptions *defaults = game->driver->options;
    double megabytes = number_option(lua, "memory", 0);
    *options = (TimelineOptions){
        .listener = {game, on_print, on_note, on_error, on_quit},
        .budget = (size_t)(number_option(lua, "history", 0) * (1 << 20)),
        .is_scripted = true,
    };
    options->sim.memory_limit =
        megabytes > 0 ? (size_t)(megabytes * (1 << 20)) : defaults->memory_limit;
    options->sim.time_limit = number_option(lua, "time_limit", defaults->time_limit);
    options->sim.threads = (int)number_option(lua, "threads", defaults->threads);
    return game;
}

static int return_game(lua_State *lua, const TestGame *game, const Failure *failure) {
    if (!game->timeline) return luaL_error(lua, "%s", failure->message);
    lua_settop(lua, 2);
    return 1;
}

static void add_files(lua_State *lua, Files *files) {
    lua_getfield(lua, 1, "files");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        Blob blob = {0};
        blob.data = lua_tolstring(lua, -1, &blob.size);

        Failure failure;
        if (!files_add_version(
                files, &(FileVersion){.path = lua_tostring(lua, -2), .revision = 0, .blob = &blob},
                &failure))
            luaL_error(lua, "%s", failure.message);
    }
}

static void read_arguments(lua_State *lua, SimOptions *options) {
    lua_getfield(lua, 1, "args");
    int count = (int)lua_rawlen(lua, -1);

    // The array is a userdata, so that an error cannot leak it. The options keep its strings alive.
    const char **arguments = (const char **)lua_newuserdatauv(lua, sizeof(char *) * count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, -2, i + 1);
        arguments[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }

    options->argument_count = count;
    options->arguments = arguments;
}

// launch { main, folder or is_example, files, args, seed, ... } -> game
static int launch(lua_State *lua) {
    TimelineOptions options;
    TestGame *game = push_game(lua, &options);

    FileSource source = {.folder = text_option(lua, "folder")};
    if (flag_option(lua, "is_example")) source.embedded = game->driver->options->examples;
    game->files = files_create(source);
    options.sim.files = game->files;
    add_files(lua, game->files);

    const char *folder = files_folder(game->files);
    options.sim.name = folder ? strrchr(folder, '/') + 1 : "test";
    options.sim.main = text_option(lua, "main");
    lua_getfield(lua, 1, "seed");
    options.sim.seed = lua_tointeger(lua, -1);
    read_arguments(lua, &options.sim);

    Failure failure;
    game->timeline = timeline_create(&options, &failure);
    return return_game(lua, game, &failure);
}

// replay { path, ... } -> game
static int replay(lua_State *lua) {
    TimelineOptions options;
    TestGame *game = push_game(lua, &options);
    Failure failure;
    game->timeline = recording_open(text_option(lua, "path"), &options, &failure);
    return return_game(lua, game, &failure);
}

void driver_open_launch(lua_State *lua, Driver *driver) {
    static const luaL_Reg functions[] = {{"launch", launch}, {"replay", replay}, {0}};
    lua_pushlightuserdata(lua, driver);
    luaL_setfuncs(lua, functions, 1);
}
