#include "draw/motion.h"
#include "unit.h"

typedef struct Ticks {
    DrawList before, now;
    Motion motion;
} Ticks;

static void begin(Ticks *ticks) {
    draw_begin(&ticks->before, 1280, 720);
    draw_begin(&ticks->now, 1280, 720);
}

static void end(Ticks *ticks) {
    draw_free(&ticks->before);
    draw_free(&ticks->now);
    motion_free(&ticks->motion);
}

static void dot(DrawList *list, uint32_t site, double x) {
    list->site = site;
    draw_circle(list, (Vec2){x, 0}, 5, COLOR_WHITE);
}

static Pose halfway(Ticks *ticks, uint32_t command) {
    Pose pose;
    motion_begin(&ticks->motion, &ticks->now, &ticks->before, 0.5);
    motion_pose(&ticks->motion, command, &pose);
    return pose;
}

static void a_command_glides_from_its_own_line_and_jumps_far(void **state) {
    (void)state;
    Ticks ticks = {0};
    begin(&ticks);
    dot(&ticks.before, 1, 0), dot(&ticks.now, 1, 10);
    dot(&ticks.before, 2, 0), dot(&ticks.now, 2, 500);
    dot(&ticks.before, 3, 0), dot(&ticks.now, 4, 10);
    assert_near(halfway(&ticks, 0).command.pos.x, 5, 0);
    assert_near(halfway(&ticks, 1).command.pos.x, 500, 0);
    assert_near(halfway(&ticks, 2).command.pos.x, 10, 0);
    end(&ticks);
}

static void the_rest_of_a_row_glides_when_one_goes(void **state) {
    (void)state;
    Ticks ticks = {0};
    begin(&ticks);
    for (int i = 0; i < 6; i++) {
        dot(&ticks.before, 1, 30 * i);
        if (i != 2) dot(&ticks.now, 1, 30 * i + 2);
    }
    for (uint32_t i = 0; i < 5; i++)
        assert_near(halfway(&ticks, i).command.pos.x, 30 * (i + (i >= 2)) + 1, 0);
    end(&ticks);
}

static void a_turning_pen_keeps_its_scale(void **state) {
    (void)state;
    Ticks ticks = {0};
    begin(&ticks);
    draw_rotate(&ticks.now, 0.6);
    dot(&ticks.before, 1, 50), dot(&ticks.now, 1, 50);
    assert_near(vec2_distance(halfway(&ticks, 0).transform.x_axis, (Vec2){cos(0.3), sin(0.3)}), 0,
                1e-12);
    end(&ticks);
}

static void the_camera_glides_the_short_way_unless_it_jumps(void **state) {
    (void)state;
    Ticks ticks = {0};
    begin(&ticks);
    dot(&ticks.now, 1, 0);
    ticks.before.camera.angle = 0.1;
    ticks.now.camera = (Camera){{660, 360}, 1, 2 * M_PI - 0.1};
    halfway(&ticks, 0);
    assert_near(ticks.motion.camera.pos.x, 650, 0);
    assert_near(cos(ticks.motion.camera.angle), 1, 1e-12);
    ticks.now.camera.pos.x = 2000;
    halfway(&ticks, 0);
    assert_near(ticks.motion.camera.pos.x, 2000, 0);
    end(&ticks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_glides_from_its_own_line_and_jumps_far),
        cmocka_unit_test(the_rest_of_a_row_glides_when_one_goes),
        cmocka_unit_test(a_turning_pen_keeps_its_scale),
        cmocka_unit_test(the_camera_glides_the_short_way_unless_it_jumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
