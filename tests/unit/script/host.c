#include "host.h"

#include <stdlib.h>
#include <string.h>

typedef struct Game {
    lua_State *lua;
    Rng rng, rng_at_load, rng_in_play;
} Game;

static const char library_source[] =
    "local library = {}\n"
    "function library.check(x) if not x then error('expected something') end end\n"
    "function library.call(f, ...) local result = f(...) return result end\n"
    "function library.task(f)\n"
    "  local ok, message = coroutine.resume(coroutine.create(f))\n"
    "  if not ok then error(message, 0) end\n"
    "end\n"
    "return library";

static Game *game_of(Host *host) {
    return *heap_root(host->heap);
}

static HostFile *find_file(Host *host, const char *path) {
    for (size_t i = 0; i < host->files.count; i++)
        if (strcmp(host->files.items[i].path, path) == 0) return &host->files.items[i];
    return NULL;
}

static bool read_file(lua_State *lua, const char *path, Buffer *contents, Failure *failure) {
    const HostFile *file = find_file(script_context(lua), path);
    if (!file) return failure_set(failure, "no file '%s'", path);
    buffer_append(contents, buffer_text(&file->contents), file->contents.size);
    return true;
}

static void print(lua_State *lua, const char *text, size_t size, bool warning) {
    Host *host = script_context(lua);
    buffer_printf(&host->output, "%s%.*s\n", warning ? "warning: " : "", (int)size, text);
}

static void top_level(lua_State *lua, const ScriptTopLevel *run, bool entering) {
    Host *host = script_context(lua);
    if (host->traces)
        buffer_printf(&host->output, "%s %s %d%s%s\n", entering ? "enter" : "leave", run->file,
                      run->depth, run->staging ? " staging" : "", run->lazy ? " lazy" : "");
    if (entering && run->staging && run->depth == 0 && !run->lazy)
        game_of(host)->rng = game_of(host)->rng_at_load;
}

static bool describe(lua_State *lua, int index, Buffer *text) {
    const double *vec = luaL_testudata(lua, index, "vec");
    if (vec) buffer_printf(text, "vec(%g, %g)", vec[0], vec[1]);
    return vec != NULL;
}

static int hash(lua_State *lua, int index, Hasher *hasher) {
    hash_bytes(hasher, lua_touserdata(lua, index), lua_rawlen(lua, index));
    lua_getiuservalue(lua, index, 1);
    return 1;
}

static int vec_new(lua_State *lua) {
    double x = luaL_checknumber(lua, 1), y = luaL_checknumber(lua, 2);
    memcpy(lua_newuserdatauv(lua, 2 * sizeof x, 0), (double[]){x, y}, 2 * sizeof x);
    luaL_setmetatable(lua, "vec");
    return 1;
}

static int vec_equal(lua_State *lua) {
    const double *a = luaL_testudata(lua, 1, "vec"), *b = luaL_testudata(lua, 2, "vec");
    lua_pushboolean(lua, a && b && a[0] == b[0] && a[1] == b[1]);
    return 1;
}

static int box_new(lua_State *lua) {
    lua_settop(lua, 1);
    lua_newuserdatauv(lua, 0, 3);
    lua_insert(lua, 1);
    lua_setiuservalue(lua, 1, 1);
    luaL_setmetatable(lua, "box");
    return 1;
}

static int box_index(lua_State *lua) {
    lua_getiuservalue(lua, 1, 1);
    return 1;
}

static int keep(lua_State *lua) {
    lua_setfield(lua, LUA_REGISTRYINDEX, "kept");
    return 0;
}

static int kept(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "kept");
    return 1;
}

static int exceed(lua_State *lua) {
    script_stop(lua, "too many %s", "things");
}

static void define_type(lua_State *lua, const char *name, const char *event, lua_CFunction method) {
    luaL_newmetatable(lua, name);
    lua_pushcfunction(lua, method);
    lua_setfield(lua, -2, event);
    lua_pop(lua, 1);
}

static int start(lua_State *lua) {
    static const luaL_Reg functions[] = {{"vec", vec_new}, {"box", box_new},   {"keep", keep},
                                         {"kept", kept},   {"exceed", exceed}, {0}};
    define_type(lua, "vec", "__eq", vec_equal);
    define_type(lua, "box", "__index", box_index);
    luaL_newlib(lua, functions);
    lua_newtable(lua);
    lua_setfield(lua, -2, "scene");
    lua_newtable(lua);
    lua_pushcfunction(lua, kept);
    lua_setfield(lua, -2, "circle");
    lua_setfield(lua, -2, "draw");
    script_load_library(lua, "library.lua", library_source, sizeof library_source - 1);
    lua_call(lua, 0, 1);
    lua_setfield(lua, -2, "library");

    script_load(lua, -1, "main.lua");
    script_push_module(lua, "scene");
    if (lua_getfield(lua, -1, "init") != LUA_TNIL) lua_call(lua, 0, 0);
    return 0;
}

Host *host_create(size_t megabytes) {
    static const char *const start_functions[] = {"scene.init", NULL};
    Host *host = memory_zeroed(sizeof *host);
    host->heap = heap_create(megabytes << 20);
    host->script = script_create(host->heap, &(ScriptHost){.context = host,
                                                           .read_file = read_file,
                                                           .print = print,
                                                           .top_level = top_level,
                                                           .describe = describe,
                                                           .hash = hash,
                                                           .start_functions = start_functions});
    host->seconds = 60;
    return host;
}

void host_destroy(Host *host) {
    script_destroy(host->script);
    heap_destroy(host->heap);
    for (size_t i = 0; i < host->files.count; i++) {
        free(host->files.items[i].path);
        buffer_free(&host->files.items[i].contents);
    }
    free(host->files.items);
    buffer_free(&host->output);
    buffer_free(&host->result);
    buffer_free(&host->snapshot);
    free(host);
}

void host_write(Host *host, const char *path, const char *contents, size_t size) {
    HostFile *file = find_file(host, path);
    if (!file) *(file = ARRAY_PUSH(host->files)) = (HostFile){memory_copy_text(path)};
    buffer_clear(&file->contents);
    buffer_append(&file->contents, contents, size);
}

void host_write_text(Host *host, const char *path, const char *contents) {
    host_write(host, path, contents, strlen(contents));
}

void host_delete(Host *host, const char *path) {
    HostFile *file = find_file(host, path);
    assert_non_null(file);
    free(file->path);
    buffer_free(&file->contents);
    *file = host->files.items[--host->files.count];
}

bool host_start(Host *host) {
    heap_reset(host->heap);
    Game *game = heap_alloc(host->heap, sizeof *game);
    if (!game) return false;
    *heap_root(host->heap) = game;
    game->rng = game->rng_at_load = rng_seeded(1);
    game->lua = script_boot(host->script, &game->rng);
    return game->lua && script_run(host->script, game->lua, start, NULL, host->seconds);
}

static bool run(Host *host, lua_CFunction function, const void *argument) {
    heap_save(host->heap, &host->snapshot);
    if (script_run(host->script, game_of(host)->lua, function, (void *)argument, host->seconds))
        return true;
    heap_restore(host->heap, host->snapshot.data, host->snapshot.size);
    return false;
}

bool host_run(Host *host, lua_CFunction function) {
    return run(host, function, NULL);
}

static int reload(lua_State *lua) {
    Game *game = game_of(script_context(lua));
    game->rng_in_play = game->rng;
    script_reload(lua);
    game->rng = game->rng_in_play;
    return 0;
}

bool host_reload(Host *host) {
    return host_run(host, reload);
}

static int evaluate(lua_State *lua) {
    Host *host = script_context(lua);
    const char *code = lua_touserdata(lua, 1);
    int count = script_eval(lua, code, strlen(code));
    buffer_clear(&host->result);
    for (int i = -count; i < 0; i++) {
        if (i > -count) buffer_append_text(&host->result, ", ");
        script_describe(lua, i, 4, 4000, &host->result);
    }
    return 0;
}

bool host_eval(Host *host, const char *code) {
    return run(host, evaluate, code);
}

static int hash_scene(lua_State *lua) {
    Hasher *hasher = lua_touserdata(lua, 1);
    kept(lua);
    script_hash(lua, 1, hasher);
    return 0;
}

uint64_t host_hash(Host *host) {
    Hasher hasher = {0};
    assert_true(run(host, hash_scene, &hasher));
    return hasher.value;
}

const char *host_error(Host *host) {
    buffer_clear(&host->result);
    script_error_format(script_error(host->script), &host->result);
    return host->result.data;
}

const char *host_notes(Host *host) {
    size_t count;
    const ScriptNote *notes = script_notes(host->script, &count);
    buffer_clear(&host->result);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&host->result, "%s:%d: %s\n", notes[i].file, notes[i].line, notes[i].text);
    return buffer_text(&host->result);
}

Host *host_playing(const char *source) {
    Host *host = host_create(64);
    host_write_text(host, "main.lua", source);
    if (!host_start(host)) fail_msg("%s", host_error(host));
    return host;
}

const char *host_value(Host *host, const char *code) {
    return host_eval(host, code) ? buffer_text(&host->result) : host_error(host);
}
