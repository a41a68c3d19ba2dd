// Walls that move fast, corners, and the ends of one-way walls. worlds_test.c tries them together.
#include "rigid_lab.h"

static void set_motion(Lab *lab, WallId wall, Vec2 velocity, double spin) {
    WallDef def = wall_read(lab->world, wall);
    def.velocity = velocity;
    def.spin = spin;
    wall_write(lab->world, wall, &def);
}

static WallId add_square(Lab *lab, double half) {
    WallDef def = wall_defaults();
    Vec2 corners[] = {{-half, -half}, {half, -half}, {half, half}, {-half, half}};
    return wall_create(lab->world, &def, WALL_LOOP, corners, COUNT_OF(corners));
}

static void assert_all_in_square(const Lab *lab, WallId square, double half) {
    WallDef def = wall_read(lab->world, square);
    FOR_EACH_BODY(body, lab) {
        Vec2 offset = vec2_sub(body_position(lab->world, body), def.position);
        Vec2 local = vec2_unrotate(offset, maths_direction(def.angle));
        assert_below(local.x, half);
        assert_below(local.y, half);
    }
}

static void a_shaken_box_keeps_what_is_in_it(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 900);
        WallId box = add_square(&lab, 80);
        for (int i = 0; i < 88; i++) {
            int row = i / 11;
            BodyDef def =
                ball_at(i % 11 * 13.2 - 66 + lab_random(&lab, 0, 0.5), 72 - row * 13.2, 6);
            if (seed > 2 && i % 4 == 0)
                lab_add_box(&lab, def, 11, 4);
            else
                lab_add(&lab, def);
        }

        for (int tick = 0; tick < 60; tick++) {
            Vec2 swing = {maths_cos(tick * TICK * 25), maths_cos(tick * TICK * 17)};
            set_motion(&lab, box, vec2_scale(swing, seed % 2 ? 1000 : 6000), seed % 2 ? 0 : 8);
            lab_run(&lab, 1);
            assert_all_in_square(&lab, box, 80);
        }
        lab_close(&lab);
    }
}

static void a_thin_shape_does_not_creep_out_of_a_centrifuge(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 24) {
        Lab lab = lab_open(seed, 0);
        WallId box = add_square(&lab, 65);
        set_motion(&lab, box, (Vec2){0, 0}, lab_random(&lab, 2, 15));
        BodyDef def = block_at(50, 63);
        def.bounce = seed % 2 ? 0.3 : 0;
        def.friction = seed % 3 ? 0 : 0.4;
        lab_add_capsule(&lab, def, 20, 1.4);
        for (int tick = 0; tick < 300; tick++) {
            lab_run(&lab, 1);
            assert_all_in_square(&lab, box, 65);
        }
        lab_close(&lab);
    }
}

static void a_body_made_in_a_corner_is_moved_out_and_gains_no_speed(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        double half_angle = lab_random(&lab, 15, 80) * DEGREE;
        Vec2 side = vec2_scale(maths_direction(half_angle), 2000);
        WallDef wall = wall_defaults();
        wall_create(lab.world, &wall, WALL_CHAIN, (Vec2[]){side, {0, 0}, {side.x, -side.y}}, 3);

        // A ball touches both walls at radius / sin(half_angle) from the corner.
        double radius = lab_random(&lab, 2, 50);
        double touching = radius / maths_sin(half_angle);
        BodyDef def = ball_at(lab_random(&lab, 0.3, 0.9) * touching, 0, radius);
        def.friction = lab_random(&lab, 0.1, 1);
        bool is_box = seed % 3 == 0;
        BodyId body = is_box ? lab_add_box(&lab, def, radius, radius) : lab_add(&lab, def);

        lab_run(&lab, 30);
        assert_below(lab_speed(&lab, body), 0.01 * radius);
        assert_below(lab_deepest(&lab), 0.01 * radius);
        if (!is_box) assert_near(lab_get(&lab, body, BODY_X), touching, 0.001 * radius);
        lab_close(&lab);
    }
}

static void a_wall_made_on_a_resting_ball_does_not_shoot_it(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_floor(&lab);
    BodyId ball = lab_add(&lab, ball_at(10, -20, 20));
    lab_run(&lab, 60);
    lab_segment(&lab, (Vec2){0, -100}, (Vec2){0, 0});
    lab_run(&lab, 60);
    assert_near(lab_get(&lab, ball, BODY_X), 20, 0.01);
    lab_close(&lab);
}

// Its top is at y = 0, and its left end at x = 0.
static void add_ledge(Lab *lab, bool is_box) {
    WallId ledge =
        is_box ? lab_box(lab, 0, 0, 200, 16) : lab_segment(lab, (Vec2){0, 0}, (Vec2){200, 0});
    WallDef def = wall_read(lab->world, ledge);
    def.one_way = true;
    wall_write(lab->world, ledge, &def);
}

static void a_one_way_wall_does_not_block_from_the_side(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 60) {
        Lab lab = lab_open(seed, 0);
        add_ledge(&lab, seed % 2);
        double speed = maths_pow(10, lab_random(&lab, 1.5, 4));
        BodyDef def = ball_at(-25, lab_random(&lab, -13, 20), 20);
        def.velocity.x = speed;
        BodyId body = seed % 3 ? lab_add(&lab, def) : lab_add_box(&lab, def, 40, 40);
        lab_run(&lab, 90);
        assert_below(vec2_distance(body_velocity(lab.world, body), (Vec2){speed, 0}), 1e-3);
        lab_close(&lab);
    }
}

// An elastic ball that falls on a corner, `aside` radii past it, leaves at twice asin(aside) from
// the upright.
static void the_end_of_a_one_way_wall_stops_what_falls_on_it(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        add_ledge(&lab, seed % 2);
        double aside = lab_random(&lab, 0.1, 0.98);
        BodyDef def = elastic_ball_at(-20 * aside, -50, 20);
        def.velocity.y = 300;
        BodyId ball = lab_add(&lab, def);
        lab_run(&lab, 30);
        assert_near(lab_get(&lab, ball, BODY_VX), -300 * maths_sin(2 * maths_asin(aside)), 1e-3);
        lab_close(&lab);
    }
}

static void a_ball_that_leans_on_the_end_of_a_one_way_wall_stays_when_jostled(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    add_ledge(&lab, true);
    lab_segment(&lab, (Vec2){-37, -100}, (Vec2){-37, 100});
    BodyDef def = ball_at(-17, -11, 20);
    def.bounce = 0;
    BodyId ball = lab_add(&lab, def);
    lab_run(&lab, 20);
    for (int tick = 0; tick < 60; tick++) {
        body_set_velocity(lab.world, ball, (Vec2){30, 0});
        lab_run(&lab, 1);
        assert_true(lab_get(&lab, ball, BODY_Y) < -10);
    }
    lab_close(&lab);
}

static void a_dead_ball_that_falls_into_a_narrow_wedge_stays_there(void **state) {
    (void)state;
    for (int degrees = 4; degrees <= 52; degrees += 8) {
        Lab lab = lab_open(1, 900);
        double half = degrees * DEGREE / 2;
        lab_segment(&lab, (Vec2){0, 0}, (Vec2){-1000 * tan(half), -1000});
        lab_segment(&lab, (Vec2){0, 0}, (Vec2){1000 * tan(half), -1000});
        double seat = -10 / sin(half);
        BodyDef def = ball_at(0, seat - 20, 10);
        def.bounce = def.friction = 0;
        BodyId ball = lab_add(&lab, def);

        for (int tick = 0; tick < 90; tick++) {
            lab_run(&lab, 1);
            assert_true(lab_get(&lab, ball, BODY_VY) > -2);
        }
        assert_near(lab_get(&lab, ball, BODY_Y), seat, 0.1 / sin(half));
        lab_close(&lab);
    }
}

// Each of the two segments alone is most easily left sideways, which is into the other.
static void a_plank_through_a_wall_at_a_vertex_leaves_on_the_side_of_its_center(void **state) {
    (void)state;
    for (int bend = -20; bend <= 20; bend += 10) {
        Lab lab = lab_open(1, 0);
        WallDef wall = wall_defaults();
        wall_create(lab.world, &wall, WALL_CHAIN, (Vec2[]){{-100, bend}, {0, 0}, {100, bend}}, 3);
        BodyId plank = lab_add_box(&lab, block_at(0.5, -20), 6, 80);
        lab_run(&lab, 60);
        assert_below(lab_deepest(&lab), 0.1);
        assert_true(lab_get(&lab, plank, BODY_Y) < -35);
        lab_close(&lab);
    }
}

// The small box hangs under a second floor, which is further away than the rope is long.
static void a_rope_that_cannot_reach_drags_no_shape_through_a_wall(void **state) {
    (void)state;
    for (int mass = 500; mass <= 8000; mass *= 2) {
        Lab lab = lab_open(1, 900);
        lab_segment(&lab, (Vec2){-500, 0}, (Vec2){500, 0});
        lab_segment(&lab, (Vec2){-500, 100}, (Vec2){500, 100});
        BodyId large = lab_add_box(&lab, block_at(0, -10), 28, 20);
        BodyId small = lab_add_box(&lab, block_at(0, 102), 14, 4);
        body_set_number(lab.world, large, BODY_MASS, mass);

        JointDef rope = joint_defaults(JOINT_ROPE);
        rope.a.body = large;
        rope.b.body = small;
        rope.length = 30;
        lab_add_joint(&lab, rope);
        lab_run(&lab, 120);
        assert_true(lab_get(&lab, large, BODY_Y) < -5);
        assert_true(lab_get(&lab, small, BODY_Y) > 101);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shaken_box_keeps_what_is_in_it),
        cmocka_unit_test(a_thin_shape_does_not_creep_out_of_a_centrifuge),
        cmocka_unit_test(a_body_made_in_a_corner_is_moved_out_and_gains_no_speed),
        cmocka_unit_test(a_wall_made_on_a_resting_ball_does_not_shoot_it),
        cmocka_unit_test(a_one_way_wall_does_not_block_from_the_side),
        cmocka_unit_test(the_end_of_a_one_way_wall_stops_what_falls_on_it),
        cmocka_unit_test(a_ball_that_leans_on_the_end_of_a_one_way_wall_stays_when_jostled),
        cmocka_unit_test(a_dead_ball_that_falls_into_a_narrow_wedge_stays_there),
        cmocka_unit_test(a_plank_through_a_wall_at_a_vertex_leaves_on_the_side_of_its_center),
        cmocka_unit_test(a_rope_that_cannot_reach_drags_no_shape_through_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
