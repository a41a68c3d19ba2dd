// The methods of a game that run it, change it and look at it. scripts/api/test.lua describes them.
#include "tools/testing/driver_game.h"

#include "script/table.h"
#include "sim/value.h"
#include "timeline/recording.h"

#include <inttypes.h>
#include <string.h>

TestGame *driver_check_game(lua_State *lua) {
    TestGame *game = luaL_testudata(lua, 1, GAME_TYPE);
    if (!game) luaL_error(lua, "a game's methods are called with a colon, as in game:step()");
    if (game && !game->timeline) luaL_error(lua, "this game has been closed");
    return game;
}

static int raise_error(lua_State *lua, TestGame *game, const ScriptError *error) {
    if (error != &game->error) game->error = *error;
    game->has_error = true;
    game->is_error_new = false;

    if (error->file[0] && error->line > 0)
        lua_pushfstring(lua, "%s:%d: %s", error->file, error->line, error->message);
    else
        lua_pushstring(lua, error->message);
    return lua_error(lua);
}

// Ends a method that may have run the scene's code.
static int raise_any_error(lua_State *lua, TestGame *game) {
    return game->is_error_new ? raise_error(lua, game, &game->error) : 0;
}

// Begins a method that may run the scene's code.
static TestGame *check_changing(lua_State *lua) {
    TestGame *game = driver_check_game(lua);
    game->is_picture_current = game->is_error_new = false;
    return game;
}

static TestGame *check_started(lua_State *lua, TestGame *game) {
    if (!timeline_status(game->timeline).has_game)
        raise_error(lua, game, timeline_error(game->timeline));
    return game;
}

static lua_Integer check_ticks(lua_State *lua, lua_Integer otherwise) {
    lua_Integer ticks = luaL_optinteger(lua, 2, otherwise);
    luaL_argcheck(lua, ticks >= 0, 2, "a number of ticks cannot be negative");
    return ticks;
}

// Only the last tick draws, since a test can see no other frame.
static void run_ticks(TestGame *game, lua_Integer ticks) {
    for (; ticks > 0 && !game->has_quit && !game->is_error_new; ticks--) {
        timeline_set_drawing(game->timeline, ticks == 1);
        if (!timeline_tick(game->timeline)) break;
    }
}

static int game_step(lua_State *lua) {
    TestGame *game = check_started(lua, check_changing(lua));
    lua_Integer ticks = check_ticks(lua, 1);
    if (ticks > 0) timeline_set_mode(game->timeline, TIMELINE_RESUMING);
    run_ticks(game, ticks);
    return raise_any_error(lua, game);
}

static int game_play(lua_State *lua) {
    TestGame *game = check_started(lua, check_changing(lua));
    lua_Integer ticks = check_ticks(lua, LUA_MAXINTEGER);
    bool had_diverged = timeline_status(game->timeline).has_diverged;

    timeline_set_mode(game->timeline, TIMELINE_PLAYING);
    run_ticks(game, ticks);

    TimelineStatus status = timeline_status(game->timeline);
    if (status.has_diverged && !had_diverged)
        return luaL_error(lua, "the replay has diverged from its recording by tick %I",
                          (lua_Integer)status.diverged_last);
    return raise_any_error(lua, game);
}

static int game_rewind(lua_State *lua) {
    TestGame *game = check_started(lua, check_changing(lua));
    uint64_t ticks = (uint64_t)check_ticks(lua, 1);
    uint64_t now = timeline_status(game->timeline).tick;

    timeline_set_drawing(game->timeline, true);
    timeline_seek(game->timeline, ticks < now ? now - ticks : 0);
    if (ticks > 0) game->has_quit = false;
    return raise_any_error(lua, game);
}

static int game_eval(lua_State *lua) {
    TestGame *game = check_started(lua, check_changing(lua));
    size_t size;
    const char *code = luaL_checklstring(lua, 2, &size);
    luaL_argcheck(lua, strlen(code) == size, 2, "code cannot hold a zero byte; write it as \\0");

    timeline_apply(game->timeline, &(Event){.type = EVENT_EVAL, .text = code});
    const EvalResult *result = timeline_eval_result(game->timeline);
    if (result->error) return raise_error(lua, game, result->error);

    // The results are copied onto the stack, above the game and the code.
    lua_settop(lua, 2);
    const char *next = buffer_text(&result->values);
    for (const char *end = next + result->values.size; next < end;) {
        luaL_checkstack(lua, LUA_MINSTACK, "too many results");
        if (!value_decode(lua, &next, end)) return luaL_error(lua, "a result cannot be copied");
    }
    return lua_gettop(lua) - 2;
}

static Files *files_of(const TestGame *game) {
    return sim_options(timeline_sim(game->timeline))->files;
}

static int game_read(lua_State *lua) {
    Files *files = files_of(driver_check_game(lua));
    Failure failure;
    const Blob *blob = files_read(files, luaL_checkstring(lua, 2), files_revision(files), &failure);
    if (!blob) return luaL_error(lua, "%s", failure.message);

    lua_pushlstring(lua, blob->data, blob->size);
    return 1;
}

static int load_files(lua_State *lua, TestGame *game, EventType type) {
    buffer_clear(&game->notes);
    Event event = {.type = type, .revision = files_revision(files_of(game))};
    timeline_apply(game->timeline, &event);
    return raise_any_error(lua, game);
}

// Takes any number of pairs of a path and its contents.
static int game_write(lua_State *lua) {
    TestGame *game = check_changing(lua);
    int count = lua_gettop(lua);

    // All are checked before any is written. A path that has no contents fails here too.
    int last = count % 2 == 0 ? count + 1 : count;
    for (int i = 2; i <= last; i++) luaL_checkstring(lua, i);

    for (int i = 2; i < count; i += 2) {
        size_t size;
        const char *contents = lua_tolstring(lua, i + 1, &size);
        Failure failure;
        if (!files_edit(files_of(game), lua_tostring(lua, i), contents, size, &failure))
            return luaL_error(lua, "%s", failure.message);
    }

    return load_files(lua, game, EVENT_RELOAD);
}

static int game_restart(lua_State *lua) {
    TestGame *game = check_changing(lua);
    game->has_quit = false;
    return load_files(lua, game, EVENT_RESTART);
}

static int game_rerun(lua_State *lua) {
    TestGame *game = check_changing(lua);
    game->has_quit = false;
    if (!timeline_rerun(game->timeline) && !game->is_error_new)
        return luaL_error(lua, "the start of this game is no longer in its history");
    return raise_any_error(lua, game);
}

static int game_hash(lua_State *lua) {
    TestGame *game = check_started(lua, driver_check_game(lua));
    buffer_clear(&game->text);
    buffer_printf(&game->text, "%016" PRIx64, sim_hash(timeline_sim(game->timeline)));
    lua_pushstring(lua, game->text.data);
    return 1;
}

static int game_record(lua_State *lua) {
    TestGame *game = driver_check_game(lua);
    Failure failure;
    if (recording_save(game->timeline, luaL_checkstring(lua, 2), &failure)) return 0;
    return luaL_error(lua, "%s", failure.message);
}

// With a touch screen, the picture is of the whole of that.
static RenderFrame frame_of(TestGame *game, const DrawList *scene) {
    RenderFrame frame = {
        .width = scene->width, .height = scene->height, .scene = scene, .alpha = 1};
    if (sim_draw_touch_controls(timeline_sim(game->timeline), &game->touch_controls)) {
        frame.controls = &game->touch_controls;
        frame.width = frame.controls->width;
        frame.height = frame.controls->height;
    }
    return frame;
}

static const Bitmap *check_picture(lua_State *lua) {
    TestGame *game = check_started(lua, driver_check_game(lua));
    if (game->is_picture_current) return &game->picture;

    game->is_error_new = false;
    const DrawList *scene = timeline_frame(game->timeline);
    raise_any_error(lua, game);
    RenderFrame frame = frame_of(game, scene);

    // GL is started only for a test that looks at a picture.
    Driver *driver = game->driver;
    Failure failure;
    if (!driver->headless) driver->headless = headless_open(&failure);
    if (driver->headless && !driver->renderer) driver->renderer = render_create();
    if (!driver->headless ||
        !render_frame_picture(driver->renderer, &frame, &game->picture, &failure))
        luaL_error(lua, "%s", failure.message);

    while (render_take_problem(driver->renderer, &failure))
        buffer_append(&game->notes, failure.message, strlen(failure.message) + 1);
    game->is_picture_current = true;
    return &game->picture;
}

static int game_pixel(lua_State *lua) {
    const Bitmap *picture = check_picture(lua);
    const DrawList *scene = timeline_frame(driver_check_game(lua)->timeline);
    WindowSize size = {.width = picture->width,
                       .height = picture->height,
                       .pixel_width = picture->width,
                       .pixel_height = picture->height};

    // The middle of that logical pixel, which a touch screen may have scaled.
    Vec2 middle = {floor(luaL_checknumber(lua, 2)) + 0.5, floor(luaL_checknumber(lua, 3)) + 0.5};
    Vec2 at = letterbox_to_window(size, scene->width, scene->height, middle);
    double x = floor(at.x);
    double y = floor(at.y);
    if (!(x >= 0 && x < picture->width && y >= 0 && y < picture->height))
        return luaL_error(lua, "that pixel is outside the screen of %d by %d", picture->width,
                          picture->height);

    const uint8_t *pixel = picture->pixels + 4 * ((size_t)y * (size_t)picture->width + (size_t)x);
    for (int channel = 0; channel < 3; channel++) lua_pushinteger(lua, pixel[channel]);
    return 3;
}

static int game_screenshot(lua_State *lua) {
    const Bitmap *picture = check_picture(lua);
    Failure failure;
    if (image_write_png(picture, luaL_checkstring(lua, 2), &failure)) return 0;
    return luaL_error(lua, "%s", failure.message);
}

static int game_printed(lua_State *lua) {
    const Buffer *printed = &driver_check_game(lua)->printed;
    lua_pushlstring(lua, buffer_text(printed), printed->size);
    return 1;
}

static int game_notes(lua_State *lua) {
    const Buffer *notes = &driver_check_game(lua)->notes;

    lua_newtable(lua);
    for (size_t offset = 0; offset < notes->size; offset += strlen(notes->data + offset) + 1) {
        lua_pushstring(lua, notes->data + offset);
        table_append(lua, -2);
    }
    return 1;
}

static int game_error(lua_State *lua) {
    TestGame *game = driver_check_game(lua);
    const ScriptError *error = &game->error;
    lua_pushnil(lua);
    if (!game->has_error) return 1;

    lua_newtable(lua);
    table_set_text(lua, "file", error->file);
    table_set_integer(lua, "line", error->line);
    table_set_text(lua, "message", error->message);

    buffer_clear(&game->text);
    script_error_format(error, &game->text);
    table_set_text(lua, "report", buffer_text(&game->text));

    lua_newtable(lua);
    for (int i = 0; i < error->local_count; i++)
        table_set_text(lua, error->locals[i].name, error->locals[i].value);
    lua_setfield(lua, -2, "locals");
    return 1;
}

static int game_status(lua_State *lua) {
    TestGame *game = driver_check_game(lua);
    TimelineStatus status = timeline_status(game->timeline);
    SimStats stats = status.has_game ? sim_stats(timeline_sim(game->timeline)) : (SimStats){0};

    lua_newtable(lua);
    table_set_integer(lua, "tick", (int64_t)status.tick);
    table_set_integer(lua, "last_tick", (int64_t)status.last_tick);
    table_set_integer(lua, "bodies", (int64_t)stats.bodies);
    table_set_integer(lua, "memory", (int64_t)stats.memory);
    table_set_integer(lua, "history", (int64_t)status.memory);
    if (game->has_quit) table_set_integer(lua, "quit", game->quit_status);
    table_set_flag(lua, "stopped", status.mode == TIMELINE_STOPPED);
    return 1;
}

static int game_close(lua_State *lua) {
    driver_close_game(luaL_checkudata(lua, 1, GAME_TYPE));
    return 0;
}

void driver_open_game(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__gc", game_close}, {"__close", game_close}, {0}};
    static const luaL_Reg methods[] = {
        {"step", game_step},
        {"play", game_play},
        {"rewind", game_rewind},
        {"eval", game_eval},
        {"read", game_read},
        {"write", game_write},
        {"restart", game_restart},
        {"rerun", game_rerun},
        {"hash", game_hash},
        {"record", game_record},
        {"pixel", game_pixel},
        {"screenshot", game_screenshot},
        {"printed", game_printed},
        {"notes", game_notes},
        {"error", game_error},
        {"status", game_status},
        {"close", game_close},
        {"why", driver_why},
        {0},
    };

    luaL_newlib(lua, methods);
    luaL_setfuncs(lua, driver_input_methods, 0);

    // The stack: the methods, then the metatable, whose __index they become.
    luaL_newmetatable(lua, GAME_TYPE);
    luaL_setfuncs(lua, metamethods, 0);
    lua_pushvalue(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}
