#include "base/math/rng.h"
#include "platform/glfw_keys.h"
#include "platform/input_queue.h"
#include "platform/window.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static WindowEvent expect(InputQueue *queue, WindowEventType type, Key key) {
    WindowEvent event;
    assert_true(input_queue_take(queue, &event));
    assert_int_equal(event.type, type);
    assert_int_equal(event.key, key);
    return event;
}

static void expect_no_more(InputQueue *queue) {
    assert_false(input_queue_take(queue, &(WindowEvent){0}));
    input_queue_free(queue);
}

static void unknown_keys_are_dropped(void **state) {
    (void)state;
    InputQueue queue = {0};
    const int unknown[] = {-1, 0, 349, 100000};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        input_queue_key(&queue, key_from_glfw(unknown[i]), true, 0);
    input_queue_key(&queue, key_from_glfw_button(7), true, 0);
    input_queue_key(&queue, key_from_glfw('A'), true, 0);
    expect(&queue, WINDOW_KEY_DOWN, KEY_A);
    expect_no_more(&queue);
}

static void losing_focus_releases_what_is_held_once(void **state) {
    (void)state;
    InputQueue queue = {0};
    input_queue_key(&queue, KEY_A, true, 0);
    input_queue_key(&queue, KEY_A, true, 0);
    input_queue_key(&queue, KEY_MOUSE1, true, 0);
    input_queue_focus_lost(&queue);
    input_queue_key(&queue, KEY_A, false, 0); // as GLFW reports after the loss
    assert_false(expect(&queue, WINDOW_KEY_DOWN, KEY_A).repeat);
    assert_true(expect(&queue, WINDOW_KEY_DOWN, KEY_A).repeat);
    expect(&queue, WINDOW_KEY_DOWN, KEY_MOUSE1);
    expect(&queue, WINDOW_KEY_UP, KEY_A);
    expect(&queue, WINDOW_KEY_UP, KEY_MOUSE1);
    expect(&queue, WINDOW_FOCUS_LOST, KEY_NONE);
    expect_no_more(&queue);
}

static void mouse_moves_merge_but_a_click_keeps_its_place(void **state) {
    (void)state;
    InputQueue queue = {0};
    input_queue_mouse(&queue, (Vec2){1, 0});
    input_queue_mouse(&queue, (Vec2){2, 0});
    input_queue_key(&queue, KEY_MOUSE1, true, 0);
    input_queue_mouse(&queue, (Vec2){3, 0});
    assert_near(expect(&queue, WINDOW_MOUSE, KEY_NONE).pos.x, 2, 0);
    assert_near(expect(&queue, WINDOW_KEY_DOWN, KEY_MOUSE1).pos.x, 2, 0);
    assert_near(expect(&queue, WINDOW_MOUSE, KEY_NONE).pos.x, 3, 0);
    expect_no_more(&queue);
}

static void an_unplugged_pad_lets_go_first(void **state) {
    (void)state;
    InputQueue queue = {0};
    input_queue_pad(&queue, 1, &(PadState){true, {true}, {[AXIS_LEFT_TRIGGER] = 1}});
    input_queue_pad(&queue, 1, &(PadState){0});
    assert_int_equal(expect(&queue, WINDOW_PAD_ADDED, KEY_NONE).pad, 1);
    for (int held = 1; held >= 0; held--) {
        assert_near(expect(&queue, WINDOW_AXIS, KEY_NONE).value, held, 0);
        expect(&queue, held ? WINDOW_KEY_DOWN : WINDOW_KEY_UP, KEY_PAD_A);
        expect(&queue, held ? WINDOW_KEY_DOWN : WINDOW_KEY_UP, KEY_PAD_LT);
    }
    expect(&queue, WINDOW_PAD_REMOVED, KEY_NONE);
    expect_no_more(&queue);
}

static void the_middle_of_any_window_is_the_middle_of_the_scene(void **state) {
    (void)state;
    // At twice the density, 16:9 in 4:3 leaves bars of 75 points.
    Vec2 corner =
        letterbox_to_scene((WindowSize){800, 600, 1600, 1200}, 1280, 720, (Vec2){800, 75});
    assert_near(vec2_distance(corner, (Vec2){1280, 0}), 0, 1e-9);
    Rng rng = rng_seeded(3);
    for (int i = 0; i < 10000; i++) {
        int sizes[4];
        for (int n = 0; n < 4; n++) sizes[n] = (int)rng_integer(&rng, 1, 3000);
        double density = rng_range(&rng, 1, 3);
        WindowSize window = {sizes[0], sizes[1], (int)(sizes[0] * density),
                             (int)(sizes[1] * density)};
        Vec2 middle =
            letterbox_to_scene(window, sizes[2], sizes[3], (Vec2){sizes[0] / 2.0, sizes[1] / 2.0});
        assert_near(vec2_distance(middle, (Vec2){sizes[2] / 2.0, sizes[3] / 2.0}), 0, 1e-6);
        Vec2 point = letterbox_to_window(window, sizes[2], sizes[3], (Vec2){7, 9});
        assert_near(
            vec2_distance(letterbox_to_scene(window, sizes[2], sizes[3], point), (Vec2){7, 9}), 0,
            1e-6);
    }
}

static void the_mouse_stays_finite_in_an_empty_window(void **state) {
    (void)state;
    const WindowSize empty[] = {{0}, {800, 0, 800, 0}, {800, 600, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(empty); i++)
        assert_near(
            vec2_distance(letterbox_to_scene(empty[i], 1280, 720, (Vec2){5, 5}), (Vec2){640, 360}),
            0, 0);
}

static void without_a_display_the_failure_names_headless(void **state) {
    (void)state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_RUNTIME_DIR");
    Failure failure;
    assert_null(window_open("title", 100, 100, &failure));
    assert_contains(failure.message, "no display");
    assert_contains(failure.message, "--headless");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_keys_are_dropped),
        cmocka_unit_test(losing_focus_releases_what_is_held_once),
        cmocka_unit_test(mouse_moves_merge_but_a_click_keeps_its_place),
        cmocka_unit_test(an_unplugged_pad_lets_go_first),
        cmocka_unit_test(the_middle_of_any_window_is_the_middle_of_the_scene),
        cmocka_unit_test(the_mouse_stays_finite_in_an_empty_window),
        cmocka_unit_test(without_a_display_the_failure_names_headless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
