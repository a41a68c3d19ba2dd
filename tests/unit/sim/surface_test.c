// Tests of the whole API at once. Each is a scene in this folder, which is lent a way to see the
// names that the engine serves through metatables.
#include "script/program.h"
#include "sim/game/game.h"
#include "unit.h"

#include "sim/game/run.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Stage {
    Files *files;
    Sim *sim;
} Stage;

static int served_names(lua_State *lua) {
    return luaL_getmetafield(lua, 1, "__names") != LUA_TNIL;
}

static int type_name(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, "__name") == LUA_TNIL) lua_pushstring(lua, luaL_typename(lua, 1));
    return 1;
}

static int key_names(lua_State *lua) {
    slot_push(lua, SLOT_KEYS);
    return 1;
}

static int lend_functions(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"served_names", served_names}, {"type_name", type_name}, {"key_names", key_names}, {0}};
    script_push_module(lua, "scene");
    luaL_setfuncs(lua, FUNCTIONS, 0);
    return 0;
}

static void require_success(const Sim *sim, bool succeeded) {
    if (succeeded) return;
    Buffer text = {0};
    script_error_format(sim_error(sim), &text);
    print_error("%s%s", sim_output(sim)->printed.size ? sim_output(sim)->printed.data : "",
                text.data);
    buffer_free(&text);
    fail();
}

static bool try_line(Sim *sim, const char *line) {
    return sim_apply(sim, &(Event){EVENT_EVAL, .text = line});
}

// Returns the line's first result, which is an integer, or 0.
static int run_line(Sim *sim, const char *line) {
    require_success(sim, try_line(sim, line));
    return (int)strtol(buffer_text(&sim_output(sim)->results_text), NULL, 10);
}

// ORRERY_SEED tries other arguments.
static Stage open_stage(const char *main) {
    const char *seed = getenv("ORRERY_SEED");
    Failure failure;
    Stage stage = {files_create((FileSource){.folder = TEST_FOLDER "/../../.."})};
    SimOptions options = {stage.files,
                          main,
                          .seed = seed ? strtol(seed, NULL, 10) : 1,
                          .memory_limit = 64 << 20,
                          .time_limit = 60,
                          .threads = 1};
    stage.sim = sim_create(&options, &failure);
    require_success(stage.sim, sim_start(stage.sim, 0));
    require_success(stage.sim, game_run(stage.sim, lend_functions, NULL, 0));
    sim_set_drawing(stage.sim, true);
    return stage;
}

static void close_stage(Stage stage) {
    sim_destroy(stage.sim);
    files_destroy(stage.files);
}

static void the_annotations_match_the_engine(void **state) {
    (void)state;
    Stage stage = open_stage("tests/unit/sim/annotated.lua");
    require_success(stage.sim, sim_tick(stage.sim));
    assert_string_equal(buffer_text(&sim_output(stage.sim)->printed), "all match\n");
    close_stage(stage);
}

// A tick may end in any error of the scene's, which the next tick starts without.
static bool try_tick(Sim *sim, Buffer *snapshot) {
    sim_save(sim, snapshot);
    bool succeeded = sim_tick(sim);
    if (!succeeded) sim_restore(sim, snapshot->data, snapshot->size);
    return succeeded;
}

typedef void Trial(Sim *sim, Buffer *snapshot);

// Runs `trial` with each of the API's functions and fields chosen in turn, for the scene's
// `action`.
static void try_each_call(const char *action, Trial *trial) {
    Stage stage = open_stage("tests/unit/sim/misuse.lua");
    Sim *sim = stage.sim;
    int count = run_line(sim, "gather()");
    assert_true(count > 200);
    Buffer start = {0};
    Buffer before = {0};
    sim_save(sim, &start);
    for (int i = 1; i <= count; i++) {
        char line[64];
        snprintf(line, sizeof line, "choose(%d, %s)", i, action);
        sim_restore(sim, start.data, start.size);
        run_line(sim, line);
        trial(sim, &before);
        assert_string_equal(buffer_text(&sim_output(sim)->printed), "");
        sim_clear_output(sim);
    }
    buffer_free(&start);
    buffer_free(&before);
    close_stage(stage);
}

// What was accepted has to get through the physics and the drawing too.
static void play_on(Sim *sim, Buffer *snapshot) {
    for (int tick = 0; tick < 3 && try_tick(sim, snapshot); tick++) {
    }
}

static void wrong_arguments_give_errors(void **state) {
    (void)state;
    try_each_call("misuse", play_on);
}

// The call fails at its first allocation, then at its second, and on in growing steps until it gets
// through. One refusal alone makes Lua collect everything and try again, which finds what is held
// too loosely.
static void starve(Sim *sim, Buffer *snapshot) {
    for (uint64_t successes = 0;; successes += 1 + successes / 32) {
        heap_inject_failures(sim->heap, successes, 1);
        if (try_tick(sim, snapshot)) sim_restore(sim, snapshot->data, snapshot->size);
        heap_inject_failures(sim->heap, successes, UINT64_MAX);
        bool succeeded = try_tick(sim, snapshot);
        heap_inject_failures(sim->heap, 0, 0);
        if (succeeded) return;

        const ScriptError *error = sim_error(sim);
        require_success(sim, error->kind == SCRIPT_ERROR_MEMORY ||
                                 strstr(error->message, "not enough memory for the physics"));
    }
}

static void running_out_of_memory_gives_an_error(void **state) {
    (void)state;
    try_each_call("use", starve);
}

static void any_calls_in_any_order_are_survived(void **state) {
    (void)state;
    Stage stage = open_stage("tests/unit/sim/misuse.lua");
    run_line(stage.sim, "gather() mix()");
    Buffer snapshot = {0};
    // After an error, the next try draws other calls.
    for (int tick = 0; tick < 30; tick++)
        if (!try_tick(stage.sim, &snapshot)) run_line(stage.sim, "math.random()");
    assert_true(sim_stats(stage.sim).bodies > 100);
    assert_string_equal(buffer_text(&sim_output(stage.sim)->printed), "");
    buffer_free(&snapshot);
    close_stage(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_annotations_match_the_engine),
        cmocka_unit_test(wrong_arguments_give_errors),
        cmocka_unit_test(any_calls_in_any_order_are_survived),
        cmocka_unit_test(running_out_of_memory_gives_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
