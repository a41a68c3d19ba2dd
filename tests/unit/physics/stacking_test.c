// Shapes at rest and sliding: stacks and friction.
#include "rigid_lab.h"

enum { MINUTE = 3600 };

static void add_pyramid(Lab *lab, int base, double side) {
    for (int row = 0; row < base; row++)
        for (int column = 0; column < base - row; column++)
            lab_add_box(lab, block_at((column + row / 2.0) * side, -(row + 0.5) * side), side,
                        side);
}

static void assert_stands_and_sleeps(Lab *lab, double most_drift) {
    assert_below(lab_run_and_measure_drift(lab, MINUTE), most_drift);
    assert_true(lab_all_asleep(lab));
    lab_close(lab);
}

static void a_pyramid_of_base_20_stands(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    add_pyramid(&lab, 20, 30);
    assert_stands_and_sleeps(&lab, 1);
}

// The top sinks by the sum of the overlaps below it.
static void a_pyramid_of_base_100_stands(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    add_pyramid(&lab, 100, 12);
    assert_stands_and_sleeps(&lab, 6);
}

static void a_crooked_tower_of_20_stands(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, 900);
        lab_floor(&lab);
        double side = 16 + 4.0 * (double)seed;
        for (int i = 0; i < 20; i++) {
            BodyDef def = block_at(lab_random(&lab, -0.05, 0.05) * side, -(i + 0.5) * (side + 0.5));
            def.bounce = seed % 2 ? 0 : 0.5;
            lab_add_box(&lab, def, side, side);
        }
        assert_stands_and_sleeps(&lab, 0.5 * 20 + 2);
    }
}

// Pairs of cards lean on each other at 25 degrees, and a flat card joins each two pairs.
static void a_house_of_cards_stands(void **state) {
    (void)state;
    const double length = 80, thickness = 2, lean = 25 * DEGREE;
    const double half_width = (length * sin(lean) + thickness * cos(lean)) / 2;
    const double height = length * cos(lean) + thickness * sin(lean);
    const double pitch = length + 0.5;
    Lab lab = lab_open(1, 900);
    WallId floor = lab_floor(&lab);
    WallDef rough = wall_read(lab.world, floor);
    rough.friction = 0.7;
    wall_write(lab.world, floor, &rough);

    for (int storey = 0; storey < 5; storey++) {
        double base = -storey * (height + thickness);
        for (int pair = 0; pair < 5 - storey; pair++) {
            double x = (pair + storey / 2.0) * (pitch - 6);
            for (int side = -1; side <= 1; side += 2) {
                BodyDef def = block_at(x + side * half_width, base - height / 2);
                def.angle = -side * lean;
                def.friction = 0.7;
                lab_add_box(&lab, def, thickness, length);
            }
            BodyDef flat = block_at(x + (pitch - 6) / 2, base - height - thickness / 2);
            flat.friction = 0.7;
            if (pair < 4 - storey) lab_add_box(&lab, flat, pitch - 6.2, thickness);
        }
    }
    assert_stands_and_sleeps(&lab, 2);
}

// A semicircle stands if its thickness is above 0.107 of its radius (Milankovitch, 1907).
static void an_arch_of_17_stones_stands(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    for (int stone = 0; stone < 17; stone++) {
        Vec2 from = maths_direction(-MATHS_PI * stone / 17);
        Vec2 to = maths_direction(-MATHS_PI * (stone + 1) / 17);
        Vec2 corners[] = {vec2_scale(from, 200), vec2_scale(from, 250), vec2_scale(to, 250),
                          vec2_scale(to, 200)};
        BodyDef def = block_at(0, 0);
        def.friction = 0.6;
        lab_add_polygon(&lab, def, corners, 4);
    }
    assert_stands_and_sleeps(&lab, 1);
}

static void a_box_400_times_heavier_rests_on_two_small_ones(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    lab_add_box(&lab, block_at(-180, -10), 20, 20);
    lab_add_box(&lab, block_at(180, -10), 20, 20);
    BodyId heavy = lab_add_box(&lab, block_at(0, -260), 400, 400);
    lab_run(&lab, 300);
    assert_below(lab_deepest(&lab), 0.05 * 20);
    assert_near(lab_get(&lab, heavy, BODY_Y), -220, 0.05 * 20);
    assert_true(lab_all_asleep(&lab));
    lab_close(&lab);
}

// Gravity is tilted, which is the same as a slope.
static Lab open_slope(double angle, double friction) {
    Lab lab = lab_open(1, 0);
    WorldSettings settings = physics_settings(lab.world);
    settings.gravity = (Vec2){900 * sin(angle), 900 * cos(angle)};
    physics_set_settings(lab.world, &settings);
    WallId floor = lab_floor(&lab);
    WallDef def = wall_read(lab.world, floor);
    def.friction = friction;
    wall_write(lab.world, floor, &def);
    return lab;
}

static double speed_after_a_second(double angle, double friction) {
    Lab lab = open_slope(angle, friction);
    BodyDef def = block_at(0, -10);
    def.friction = friction;
    BodyId block = lab_add_box(&lab, def, 60, 20);
    lab_run(&lab, 60);
    double speed = lab_get(&lab, block, BODY_VX);
    lab_close(&lab);
    return speed;
}

static void a_block_on_a_slope_obeys_coulomb(void **state) {
    (void)state;
    for (int tenths = 2; tenths <= 10; tenths += 2) {
        double friction = tenths / 10.0;
        assert_below(speed_after_a_second(atan(friction * 0.98), friction), 0.01);
        assert_true(speed_after_a_second(atan(friction * 1.02), friction) > 1);

        double angle = atan(friction) + 15 * DEGREE;
        double acceleration = 900 * (sin(angle) - friction * cos(angle));
        assert_near(speed_after_a_second(angle, friction), acceleration, 0.02 * acceleration);
    }
}

static bool topples(double width, double height, double angle) {
    Lab lab = open_slope(angle, 2);
    BodyDef def = block_at(0, -height / 2);
    def.friction = 2;
    BodyId block = lab_add_box(&lab, def, width, height);
    lab_run(&lab, 240);
    bool has_fallen = lab_get(&lab, block, BODY_ANGLE) > 1;
    lab_close(&lab);
    return has_fallen;
}

static void a_tall_block_topples_where_its_center_passes_its_edge(void **state) {
    (void)state;
    for (int width = 10; width <= 70; width += 20) {
        double angle = atan(width / 110.0);
        assert_false(topples(width, 110, angle - DEGREE));
        assert_true(topples(width, 110, angle + DEGREE));
    }
}

// It strikes the upright wall with no weight on it, and so bounces there at any speed.
static void a_slippery_box_comes_to_rest_in_a_notch(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 400);
        lab_segment(&lab, (Vec2){-120, -100}, (Vec2){0, 0});
        lab_segment(&lab, (Vec2){0, 0}, (Vec2){0, -200});
        BodyDef def = block_at(lab_random(&lab, -14, -9), -36);
        def.bounce = lab_random(&lab, 0.1, 0.3);
        def.friction = 0;
        def.damping = def.spin_damping = 2;
        lab_add_box(&lab, def, 17, 17);
        lab_run(&lab, 480);
        assert_true(lab_all_asleep(&lab));
        lab_close(&lab);
    }
}

static void a_rolling_ball_slows_at_rolling_times_g(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    BodyDef def = ball_at(0, -15, 15);
    def.rolling = 0.05;
    def.velocity.x = 180;
    def.spin = 180 / 15.0;
    BodyId ball = lab_add(&lab, def);
    lab_run(&lab, 120);
    assert_near(lab_get(&lab, ball, BODY_VX), 180 - 2 * 0.05 * 900, 0.9);
    lab_run(&lab, 200);
    assert_true(body_asleep(lab.world, ball));
    lab_close(&lab);
}

static void a_sleeping_stack_whose_boxes_grow_does_not_explode(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    add_pyramid(&lab, 8, 30);
    lab_run(&lab, 90);
    assert_true(lab_all_asleep(&lab));

    Buffer block = {0};
    Failure failure;
    assert_true(shape_make_box(36, 40, 0, &block, &failure));
    FOR_EACH_BODY(body, &lab) body_set_shape(lab.world, body, (const Shape *)block.data);
    buffer_free(&block);

    // No box may go faster than it would by falling its own height.
    for (int tick = 0; tick < 300; tick++) {
        lab_run(&lab, 1);
        assert_below(lab_top_speed(&lab), sqrt(2 * 900 * 40));
    }
    assert_below(lab_deepest(&lab), 0.1);
    assert_true(lab_all_asleep(&lab));
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pyramid_of_base_20_stands),
        cmocka_unit_test(a_pyramid_of_base_100_stands),
        cmocka_unit_test(a_crooked_tower_of_20_stands),
        cmocka_unit_test(a_house_of_cards_stands),
        cmocka_unit_test(an_arch_of_17_stones_stands),
        cmocka_unit_test(a_box_400_times_heavier_rests_on_two_small_ones),
        cmocka_unit_test(a_block_on_a_slope_obeys_coulomb),
        cmocka_unit_test(a_tall_block_topples_where_its_center_passes_its_edge),
        cmocka_unit_test(a_slippery_box_comes_to_rest_in_a_notch),
        cmocka_unit_test(a_rolling_ball_slows_at_rolling_times_g),
        cmocka_unit_test(a_sleeping_stack_whose_boxes_grow_does_not_explode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
