// bench_script
//
// What the watchdog and the ordered `pairs` cost. Each workload runs with and without, in turns.
#include "script/vm/state.h"

#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 21, WATCHDOG_ROUNDS = 101 };

typedef struct Workload {
    const char *name;
    const char *setup; // makes `t`
    const char *loop;
    long steps; // of a table's entries, in all
} Workload;

#define STRING_KEYS(count) "t = {} for i = 1, " #count " do t['key' .. i] = i end"
#define PAIRS(times) "for _ = 1, " #times " do for _ in pairs(t) do end end"

static const Workload TRAVERSALS[] = {
    {"pairs, list of 1,000", "t = {} for i = 1, 1000 do t[i] = i end", PAIRS(200), 200000},
    {"pairs, 8 string keys", STRING_KEYS(8), PAIRS(25000), 200000},
    {"pairs, 1,000 string keys", STRING_KEYS(1000), PAIRS(200), 200000},
    {"pairs, 100,000 string keys", STRING_KEYS(100000), PAIRS(2), 200000},
    {"pairs, 1,000 tables as keys", "t = {} for i = 1, 1000 do t[{}] = i end", PAIRS(200), 200000},
    {"next, 1,000 string keys", STRING_KEYS(1000), "for _ = 1, 200 do for _ in next, t do end end",
     200000},
};

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int run_code(lua_State *lua) {
    if (luaL_loadstring(lua, lua_touserdata(lua, 1)) != LUA_OK) lua_error(lua);
    lua_call(lua, 0, 0);
    return 0;
}

// Without a script, there is no watchdog.
static double time_code(Script *script, lua_State *lua, const char *code) {
    double start = cpu_seconds();
    if (!script) {
        lua_pushcfunction(lua, run_code);
        lua_pushlightuserdata(lua, (void *)code);
        lua_call(lua, 1, 0);
    } else if (!script_run(script, lua, run_code, (void *)code, 60)) {
        fprintf(stderr, "%s\n", script_error(script)->message);
        exit(EXIT_FAILURE);
    }
    return cpu_seconds() - start;
}

static bool read_no_file(lua_State *lua, const char *path, Buffer *contents, Failure *failure) {
    (void)lua, (void)contents;
    return failure_set(failure, "no file '%s'", path);
}

static int by_size(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// The cost is far below the noise of one run, so this takes the median of many ratios.
static void compare_watchdog(Script *script, lua_State *lua) {
    static const char loop[] =
        "local function f(x) return x * 0.5 + 1 end for i = 1, 3e6 do f(i) end";
    double ratios[WATCHDOG_ROUNDS];
    for (int round = 0; round < WATCHDOG_ROUNDS; round++) {
        ratios[round] = time_code(script, lua, loop);
        watchdog_free(&script->watchdog);
        ratios[round] /= time_code(NULL, lua, loop);
    }
    qsort(ratios, WATCHDOG_ROUNDS, sizeof *ratios, by_size);
    printf("%-28s %+6.2f%%\n", "watchdog", (ratios[WATCHDOG_ROUNDS / 2] - 1) * 100);
}

static void compare_traversal(Script *script, lua_State *lua, const Workload *workload) {
    lua_State *stock = luaL_newstate();
    luaL_openlibs(stock);
    time_code(script, lua, workload->setup);
    time_code(NULL, stock, workload->setup);
    double ordered = INFINITY, native = INFINITY, scale = 1e9 / (double)workload->steps;
    for (int round = 0; round < ROUNDS; round++) {
        ordered = fmin(ordered, time_code(script, lua, workload->loop));
        native = fmin(native, time_code(NULL, stock, workload->loop));
    }
    printf("%-28s %6.0f ns an entry, stock %4.0f ns: %.1fx\n", workload->name, ordered * scale,
           native * scale, ordered / native);
    lua_close(stock);
}

int main(void) {
    Heap *heap = heap_create((size_t)256 << 20);
    if (!heap) return EXIT_FAILURE;
    Script *script = script_create(heap, &(ScriptHost){.read_file = read_no_file});
    Rng rng = rng_seeded(1);
    lua_State *lua = script_boot(script, &rng);
    compare_watchdog(script, lua);
    for (size_t i = 0; i < COUNT_OF(TRAVERSALS); i++)
        compare_traversal(script, lua, &TRAVERSALS[i]);
    script_destroy(script);
    heap_destroy(heap);
    return EXIT_SUCCESS;
}
