// bench_script FILE
//
// Runs a Lua file in the sandbox, under the watchdog, with the thread's CPU time as os.clock.
#include "script/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_seconds(lua_State *lua) {
    (void)lua;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void print_line(lua_State *lua, const char *text, size_t size, bool warning) {
    (void)lua, (void)size, (void)warning;
    puts(text);
}

static bool read_no_file(lua_State *lua, const char *path, Buffer *contents, Failure *failure) {
    (void)lua, (void)contents;
    return failure_set(failure, "no file '%s'", path);
}

static int run_file(lua_State *lua) {
    if (luaL_loadfile(lua, lua_touserdata(lua, 1)) != LUA_OK) lua_error(lua);
    lua_call(lua, 0, 0);
    return 0;
}

int main(int argc, char **argv) {
    Heap *heap = argc == 2 ? heap_create((size_t)256 << 20) : NULL;
    if (!heap) return EXIT_FAILURE;
    ScriptHost host = {.read_file = read_no_file, .print = print_line, .clock = cpu_seconds};
    Script *script = script_create(heap, &host);
    Rng rng = rng_seeded(1);

    bool succeeded = script_run(script, script_boot(script, &rng), run_file, argv[1], 600);
    if (!succeeded) fprintf(stderr, "%s\n", script_error(script)->message);
    script_destroy(script);
    heap_destroy(heap);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
