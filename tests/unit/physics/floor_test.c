// Shapes on floors of many pieces, and on one-way walls.
#include "rigid_lab.h"

typedef enum Row {
    ROW_ONE,
    ROW_OF_WALLS,
    ROW_OF_SEGMENTS,
    ROW_OF_FIXED,
    ROW_OF_LOOSE,
    ROW_COUNT
} Row;

static void add_row(Lab *lab, Row row) {
    if (row == ROW_ONE) lab_floor(lab);
    if (row == ROW_OF_LOOSE) lab_box(lab, -200, 32, 5000, 50);
    for (int i = -2; i < 80 && row != ROW_ONE; i++) {
        BodyDef def = block_at(32 * i + 16, 16);
        def.mass = 20000;
        if (row == ROW_OF_FIXED) def.flags |= BODY_FIXED;
        if (row == ROW_OF_WALLS) lab_box(lab, 32 * i, 0, 32, 32);
        if (row == ROW_OF_SEGMENTS) lab_segment(lab, (Vec2){32 * i, 0}, (Vec2){32 * i + 32, 0});
        if (row >= ROW_OF_FIXED) lab_add_box(lab, def, 32, 32);
    }
}

// It slows at friction times g, and so goes v^2 / (2 friction g).
static void a_box_slides_over_a_row_as_over_one(void **state) {
    (void)state;
    for (Row row = ROW_ONE; row < ROW_COUNT; row++) {
        for (int speed = 150; speed <= 1200; speed *= 2) {
            Lab lab = lab_open(1, 900);
            add_row(&lab, row);
            BodyDef def = block_at(3, -12);
            def.bounce = speed == 300 ? 0 : 0.5;
            BodyId box = lab_add_box(&lab, def, 40, 24);
            lab_run(&lab, 10);
            body_set_velocity(lab.world, box, (Vec2){speed, 0});
            for (int tick = 0; tick < 240; tick++) {
                lab_run(&lab, 1);
                assert_near(lab_get(&lab, box, BODY_Y), -12, 0.05);
                assert_below(lab_get(&lab, box, BODY_ANGLE), 0.003);
            }
            double distance = (double)speed * speed / (2 * 0.4 * 900);
            assert_near(lab_get(&lab, box, BODY_X) - 3, distance, 0.01 * distance);
            lab_close(&lab);
        }
    }
}

static const Vec2 ELL[] = {{-30, 15}, {30, 15}, {30, -5}, {-10, -5}, {-10, -45}, {-30, -45}};

// The L is cut into pieces with sloping sides. Nothing slows either, as the ball is already
// rolling.
static void a_ball_or_a_concave_shape_feels_no_seam(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 40) {
        Lab lab = lab_open(seed, 900);
        add_row(&lab, seed % 4 < 3 ? ROW_OF_FIXED : ROW_OF_WALLS);
        double speed = lab_magnitude(&lab, 20, 600);
        BodyDef def = seed % 2 ? ball_at(16, -15, 15) : block_at(16, -15);
        def.bounce = lab_random(&lab, 0, 0.7);
        def.friction = seed % 2 ? 0.4 : 0;
        BodyId body =
            seed % 2 ? lab_add(&lab, def) : lab_add_polygon(&lab, def, ELL, COUNT_OF(ELL));
        lab_run(&lab, 10);

        body_set_velocity(lab.world, body, (Vec2){speed, 0});
        if (seed % 2) body_set_number(lab.world, body, BODY_SPIN, speed / 15);
        for (int tick = 0; tick < 240; tick++) {
            lab_run(&lab, 1);
            assert_near(lab_get(&lab, body, BODY_Y), -15, 0.05);
        }
        assert_near(lab_get(&lab, body, BODY_VX), speed, 0.005 * speed);
        lab_close(&lab);
    }
}

// As a hero slides along a wall in a top-down game.
static void a_pusher_that_presses_on_a_row_keeps_its_speed_along_it(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        add_row(&lab, ROW_OF_FIXED);
        BodyDef def = seed % 2 ? ball_at(16, -15, 15) : block_at(16, -15);
        def.flags |= BODY_PUSHES | BODY_UPRIGHT;
        BodyId hero = seed % 2 ? lab_add(&lab, def) : lab_add_box(&lab, def, 30, 30);

        Vec2 velocity = {lab_random(&lab, 30, 400), lab_random(&lab, 30, 400)};
        for (int tick = 0; tick < 180; tick++) {
            body_set_velocity(lab.world, hero, velocity);
            lab_run(&lab, 1);
        }
        assert_near(lab_get(&lab, hero, BODY_X), 16 + 3 * velocity.x, 0.05);
        lab_close(&lab);
    }
}

static void add_one_way_wall(Lab *lab, double left, double right) {
    WallDef wall = wall_defaults();
    wall.one_way = true;
    wall_create(lab->world, &wall, WALL_CHAIN, (Vec2[]){{left, 0}, {right, 0}}, 2);
}

// Its foot is at 15 below its origin, so it lands only if that gets above the wall.
static void a_concave_shape_does_not_hang_from_a_one_way_wall_by_a_cut(void **state) {
    (void)state;
    static const Vec2 TEE[] = {{-30, 15}, {30, 15},   {30, -5},  {10, -5},
                               {10, -25}, {-10, -25}, {-10, -5}, {-30, -5}};
    for (int height = 70; height <= 140; height += 5) {
        if (height == 110 || height == 115) continue; // its foot only just gets there
        Lab lab = lab_open(1, 900);
        add_one_way_wall(&lab, -200, 200);
        BodyDef def = block_at(0, 100);
        def.velocity.y = -sqrt(2 * 900 * height);
        BodyId tee = lab_add_polygon(&lab, def, TEE, COUNT_OF(TEE));

        lab_run(&lab, 120);
        if (height > 115)
            assert_near(lab_get(&lab, tee, BODY_Y), -15, 0.1);
        else
            assert_true(lab_get(&lab, tee, BODY_Y) > 100);
        lab_close(&lab);
    }
}

// Its leg hangs past the wall's end, and then passes into that from the side.
static void a_hook_that_slides_along_a_one_way_wall_stays_on_it(void **state) {
    (void)state;
    static const Vec2 HOOK[] = {{-60, -10}, {60, -10}, {60, 30}, {50, 30}, {50, 0}, {-60, 0}};
    Lab lab = lab_open(1, 900);
    add_one_way_wall(&lab, -400, 40);
    BodyDef def = block_at(0, 0);
    def.velocity.x = -200;
    BodyId hook = lab_add_polygon(&lab, def, HOOK, COUNT_OF(HOOK));

    lab_run(&lab, 120);
    assert_true(lab_get(&lab, hook, BODY_X) < -20);
    assert_near(lab_get(&lab, hook, BODY_Y), 0, 0.1);
    lab_close(&lab);
}

static void a_table_stays_on_a_one_way_wall_that_fits_between_its_legs(void **state) {
    (void)state;
    static const Vec2 TABLE[] = {{-40, -10}, {40, -10}, {40, 30},  {30, 30},
                                 {30, 0},    {-30, 0},  {-30, 30}, {-40, 30}};
    Lab lab = lab_open(1, 900);
    add_one_way_wall(&lab, -30, 30);
    BodyId table = lab_add_polygon(&lab, block_at(0, -5), TABLE, COUNT_OF(TABLE));
    lab_run(&lab, 120);
    assert_near(lab_get(&lab, table, BODY_Y), 0, 0.1);
    lab_close(&lab);
}

static void a_box_that_rests_at_a_seam_can_be_pushed_over_it(void **state) {
    (void)state;
    for (Row row = ROW_OF_WALLS; row < ROW_COUNT; row++) {
        Lab lab = lab_open(1, 900);
        add_row(&lab, row);
        BodyId box = lab_add_box(&lab, block_at(12, -12), 40, 24);
        lab_run(&lab, 60);
        for (int tick = 0; tick < 60; tick++) {
            body_apply_force(lab.world, box, (Vec2){40 * 24 * (0.4 * 900 + 100), 0});
            lab_run(&lab, 1);
        }
        assert_near(lab_get(&lab, box, BODY_VX), 100, 1);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_slides_over_a_row_as_over_one),
        cmocka_unit_test(a_ball_or_a_concave_shape_feels_no_seam),
        cmocka_unit_test(a_concave_shape_does_not_hang_from_a_one_way_wall_by_a_cut),
        cmocka_unit_test(a_hook_that_slides_along_a_one_way_wall_stays_on_it),
        cmocka_unit_test(a_table_stays_on_a_one_way_wall_that_fits_between_its_legs),
        cmocka_unit_test(a_pusher_that_presses_on_a_row_keeps_its_speed_along_it),
        cmocka_unit_test(a_box_that_rests_at_a_seam_can_be_pushed_over_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
