// Finds the test files, and runs each in a Lua state of its own.
#include "base/os/disk.h"
#include "base/os/process.h"
#include "base/os/terminal.h"
#include "base/suggest.h"
#include "sim/value.h"
#include "tools/testing/driver_game.h"

#include <errno.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFile embedded_driver[];

typedef ARRAY(char *) Paths;

typedef struct TestFileRun {
    Driver *driver;
    const char *path;
    lua_Integer passed, failed, skipped;
} TestFileRun;

static bool is_test_name(const char *name) {
    static const char suffix[] = "_test.lua";
    size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Hidden folders are left out, and so are links to folders, which could form a cycle.
static bool find_tests(const char *folder, Paths *paths) {
    DiskListing listing;
    if (!disk_list(folder, &listing)) {
        terminal_report("cannot read %s: %s\n", folder, strerror(errno));
        return false;
    }

    bool is_whole = true;
    bool has_slash = folder[strlen(folder) - 1] == '/';
    Buffer path = {0};
    for (size_t i = 0; i < listing.count; i++) {
        const DiskEntry *entry = &listing.items[i];
        if (entry->name[0] == '.') continue;

        buffer_clear(&path);
        if (strcmp(folder, ".") != 0) buffer_printf(&path, has_slash ? "%s" : "%s/", folder);
        buffer_append_text(&path, entry->name);

        if (entry->kind == DISK_FOLDER)
            is_whole &= find_tests(path.data, paths);
        else if (is_test_name(entry->name))
            *ARRAY_PUSH(*paths) = memory_copy_text(path.data);
    }

    buffer_free(&path);
    disk_listing_free(&listing);
    return is_whole;
}

static bool add_path(const char *path, Paths *paths) {
    DiskKind kind = disk_status(path).kind;
    if (kind == DISK_MISSING) {
        terminal_report("cannot read %s: %s\n", path, strerror(errno));
        return false;
    }
    if (kind != DISK_FOLDER) {
        *ARRAY_PUSH(*paths) = memory_copy_text(path);
        return true;
    }

    size_t first = paths->count;
    bool is_whole = find_tests(path, paths);
    if (paths->count > first)
        qsort((void *)(paths->items + first), paths->count - first, sizeof(char *), compare_paths);
    return is_whole;
}

// path_kind(path) -> "folder", "file" or nil
static int path_kind(lua_State *lua) {
    DiskKind kind = disk_status(luaL_checkstring(lua, 1)).kind;
    if (kind == DISK_MISSING) return 0;
    lua_pushstring(lua, kind == DISK_FOLDER ? "folder" : "file");
    return 1;
}

// suggest(word, names) -> the nearest of a list of names, or nil
static int suggest(lua_State *lua) {
    Suggestion suggestion = suggest_begin(luaL_checkstring(lua, 1));
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) == LUA_TSTRING; i++) {
        suggest_offer(&suggestion, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pushstring(lua, suggestion.best);
    return 1;
}

// load(name, ...) -> what scripts/driver/NAME returns
static int load_script(lua_State *lua) {
    const EmbeddedFile *file = embedded_find(embedded_driver, luaL_checkstring(lua, 1));
    if (luaL_loadbuffer(lua, file->data, file->size, "=[driver]") != LUA_OK) return lua_error(lua);
    lua_replace(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static void push_native(lua_State *lua, Driver *driver) {
    static const luaL_Reg functions[] = {
        {"path_kind", path_kind}, {"suggest", suggest}, {"load", load_script}, {0}};
    luaL_newlib(lua, functions);

    driver_open_game(lua);
    lua_setfield(lua, -2, "methods");
    driver_open_launch(lua, driver);

    lua_newtable(lua);
    for (const EmbeddedFile *file = driver->options->examples; file && file->name; file++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, file->name);
    }
    lua_setfield(lua, -2, "examples");
}

static int run_protected(lua_State *lua) {
    TestFileRun *run = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    value_open(lua);

    // passed, failed, skipped = load("runner.lua", native, path, filter)
    lua_pushcfunction(lua, load_script);
    lua_pushliteral(lua, "runner.lua");
    push_native(lua, run->driver);
    lua_pushstring(lua, run->path);
    lua_pushstring(lua, run->driver->options->filter);
    lua_call(lua, 4, 3);

    run->passed += lua_tointeger(lua, -3);
    run->failed += lua_tointeger(lua, -2);
    run->skipped += lua_tointeger(lua, -1);
    return 0;
}

static void run_file(TestFileRun *run) {
    lua_State *lua = luaL_newstate();
    if (!lua) abort();

    lua_pushcfunction(lua, run_protected);
    lua_pushlightuserdata(lua, run);
    if (lua_pcall(lua, 1, 0, 0) != LUA_OK) {
        printf("FAIL  %s\n      %s\n", run->path, luaL_tolstring(lua, -1, NULL));
        run->failed++;
    }
    lua_close(lua);
}

static int run_files(const Paths *paths, const DriverOptions *options) {
    Driver driver = {.options = options};
    TestFileRun run = {.driver = &driver};
    for (size_t i = 0; i < paths->count; i++) {
        run.path = paths->items[i];
        run_file(&run);
    }
    if (driver.renderer) render_destroy(driver.renderer);
    if (driver.headless) headless_close(driver.headless);

    bool has_tests = run.passed + run.failed + run.skipped > 0;
    if (paths->count == 0)
        puts("no tests found: their files are named *_test.lua");
    else if (!has_tests && options->filter)
        printf("no tests found with \"%s\" in their name\n", options->filter);
    else if (!has_tests)
        puts("no tests found: a file defines one with test(name, function)");

    if (run.skipped > 0) printf("%lld skipped\n", (long long)run.skipped);
    printf("%lld passed, %lld failed\n", (long long)run.passed, (long long)run.failed);
    return has_tests && run.failed == 0 ? 0 : 1;
}

// For tests that run the command line.
static void name_program_in_environment(void) {
    Buffer program = {0};
    disk_beside_executable("orrery", &program);
    process_default_variable("ORRERY", program.data);
    buffer_free(&program);
}

int driver_main(const char *const *paths, const DriverOptions *options) {
    name_program_in_environment();

    Paths found = {0};
    bool exist = *paths || add_path(".", &found);
    for (; *paths; paths++) exist &= add_path(*paths, &found);

    int status = exist ? run_files(&found, options) : 2;
    for (size_t i = 0; i < found.count; i++) free(found.items[i]);
    free((void *)found.items);
    return status;
}
