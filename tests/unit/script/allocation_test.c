// A reload under a failing allocator. One refusal makes Lua collect everything and ask again, so
// this also tries a full collection at each point of a reload.
#include "host.h"

#include <stdio.h>

static void write_scene(Host *host, int version) {
    char source[1024];
    snprintf(source, sizeof source,
             "local N, list, weak = %d, { { 1 }, { n = %d } }, setmetatable({}, { __mode = 'k' })\n"
             "%s moved = { vec(1, %d) }\n"
             "local function f() return %d end\n"
             "function scene.init()\n"
             "  local own = {}\n"
             "  held = { [f] = function() return own, N, %d end, m = require 'm' }\n"
             "  weak[own], weak[{}] = f, function() return %d end\n"
             "  step = coroutine.wrap(function(g) coroutine.yield() return g(), %d end)\n"
             "  step(f)\n"
             "end",
             version, version, version == 1 ? "" : "local", version, version, version, version,
             version);
    host_write_text(host, "main.lua", source);
}

static void try_refusals(uint64_t in_a_row) {
    enum { STRIDE = 3 };
    Host *host = host_create(16);
    host_write_text(host, "m.lua", "made = {} return { made }");
    write_scene(host, 1);
    assert_true(host_start(host));
    uint64_t before = host_hash(host);
    Buffer start = {0};
    heap_save(host->heap, &start);
    write_scene(host, 2);
    assert_true(host_reload(host));
    uint64_t after = host_hash(host);

    int failures = 0;
    for (uint64_t point = 0; point < 900; point += STRIDE) {
        heap_restore(host->heap, start.data, start.size);
        heap_inject_failures(host->heap, point, in_a_row);
        bool succeeded = host_reload(host);
        heap_inject_failures(host->heap, 0, 0);
        failures += !succeeded;
        assert_int_equal(host_hash(host), succeeded ? after : before);
    }
    // From 5.4.5 on, Lua does not ask again when it is a stack that is refused.
    int growths_of_stacks = LUA_VERSION_RELEASE_NUM >= 50405 ? 3 : 0;
    assert_true(in_a_row > 1 ? failures > 100 : failures <= growths_of_stacks);
    buffer_free(&start);
    host_destroy(host);
}

static void a_collection_at_any_point_changes_nothing(void **state) {
    (void)state;
    try_refusals(1);
}

static void running_out_at_any_point_leaves_the_game_as_it_was(void **state) {
    (void)state;
    try_refusals(1000);
}

static void a_stack_that_is_refused_again_and_again_ends_in_an_error(void **state) {
    (void)state;
    Host *host = host_create(8);
    host_write_text(host, "main.lua",
                    "local list = {}\n"
                    "for _ = 1, 5 do pcall(table.unpack, list, 1, 900000) end\n"
                    "while true do list = { list } end");
    assert_false(host_start(host));
    assert_int_equal(script_error(host->script)->kind, SCRIPT_ERROR_MEMORY);
    host_destroy(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collection_at_any_point_changes_nothing),
        cmocka_unit_test(running_out_at_any_point_leaves_the_game_as_it_was),
        cmocka_unit_test(a_stack_that_is_refused_again_and_again_ends_in_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
