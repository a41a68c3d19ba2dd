#include "base/os/writer.h"
#include "unit.h"

#include <stdio.h>

// Longer than any test may take, so that only a request to finish can end it.
#define LONG_REST 1e6

// Each result then tells what it was for.
static bool fail_with_contents(const char *path, const Buffer *data, Failure *failure) {
    return failure_set(failure, "%s=%s", path, buffer_text(data));
}

static void post(Writer *writer, const char *path, int number) {
    Buffer data = {0};
    buffer_printf(&data, "%d", number);
    writer_post(writer, path, &data);
    assert_null(data.data);
}

static void expect(Writer *writer, const char *message) {
    WriteResult result;
    assert_true(writer_take_result(writer, &result));
    assert_false(result.is_written);
    assert_string_equal(result.failure.message, message);
}

static void posts_that_wait_keep_their_order_and_only_the_last_contents(void **state) {
    (void)state;
    Writer *writer = writer_create(fail_with_contents, LONG_REST);
    WriteResult result;
    post(writer, "first", 0);
    while (!writer_take_result(writer, &result)) continue;
    for (int i = 1; i <= 100; i++) post(writer, i % 2 ? "odd" : "even", i);
    assert_false(writer_take_result(writer, &result));
    writer_finish(writer);
    expect(writer, "odd=99");
    expect(writer, "even=100");
    assert_false(writer_take_result(writer, &result));
    writer_destroy(writer);
}

static void a_flood_of_paths_is_all_written_in_order(void **state) {
    (void)state;
    enum { PATHS = 2500 };
    Writer *writer = writer_create(fail_with_contents, LONG_REST);
    char text[32];
    for (int i = 0; i < PATHS; i++) {
        snprintf(text, sizeof text, "%d", i);
        post(writer, text, i);
    }
    writer_finish(writer);
    for (int i = 0; i < PATHS; i++) {
        snprintf(text, sizeof text, "%d=%d", i, i);
        expect(writer, text);
    }
    writer_destroy(writer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(posts_that_wait_keep_their_order_and_only_the_last_contents),
        cmocka_unit_test(a_flood_of_paths_is_all_written_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
