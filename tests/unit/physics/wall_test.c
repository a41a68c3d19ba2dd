// Seams, moving walls, one-way walls and dragging.
#include "lab.h"

static void set_motion(Lab *lab, WallId wall, Vec2 velocity, double spin) {
    WallDef def = wall_read(lab->world, wall);
    def.velocity = velocity;
    def.spin = spin;
    wall_write(lab->world, wall, &def);
}

typedef enum Floor { ONE_SEGMENT, SEGMENTS, CHAIN, BOXES } Floor;

static Lab slide_over(uint64_t seed, Floor floor, Vec2 along) {
    Lab lab = lab_open(seed, seed % 5 ? 900 : 0);
    Vec2 points[101];
    for (int i = 0; i <= 100; i++) points[i] = vec2_scale(along, 30 * i - 60);
    WallDef def = wall_defaults();
    if (floor == ONE_SEGMENT) lab_segment(&lab, points[0], points[100]);
    if (floor == CHAIN) wall_create(lab.world, &def, WALL_CHAIN, points, 101);
    for (int i = 0; i < 100; i++) {
        if (floor == SEGMENTS) lab_segment(&lab, points[i], points[i + 1]);
        if (floor == BOXES) lab_box(&lab, points[i].x, 0, 30, 30);
    }
    double radius = lab_random(&lab, 3, 40),
           height = radius + (seed % 3 ? 0 : lab_random(&lab, 0, 50));
    BodyDef ball = ball_at(along.y * height, -along.x * height, radius);
    if (seed % 4 == 0) ball = elastic_ball_at(ball.position.x, ball.position.y, radius);
    ball.velocity = vec2_scale(along, seed < 10 ? 60.0 * (double)seed : lab_random(&lab, 20, 1200));
    lab_add(&lab, ball);
    return lab;
}

static void seams_cannot_be_felt(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 40) {
        for (Floor floor = SEGMENTS; floor <= BOXES; floor++) {
            Vec2 along = maths_direction(floor == BOXES || seed % 2 ? 0 : 0.005 * (double)seed);
            Lab whole = slide_over(seed, ONE_SEGMENT, along),
                pieces = slide_over(seed, floor, along);
            for (int tick = 0; tick < 120; tick++) {
                lab_run(&whole, 1);
                lab_run(&pieces, 1);
                assert_below(vec2_distance(body_position(whole.world, lab_next(&whole, 0)),
                                           body_position(pieces.world, lab_next(&pieces, 0))),
                             0.01);
            }
            lab_close(&whole);
            lab_close(&pieces);
        }
    }
}

static void a_platform_carries_what_rests_on_it(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 900);
        WallId platform = lab_box(&lab, -300, 10, 600, 20);
        BodyDef def = ball_at(0, 0, 10);
        def.flags |= BODY_UPRIGHT;
        def.bounce = 0;
        BodyId rider = lab_add(&lab, def);
        lab_run(&lab, 60);
        assert_true(body_asleep(lab.world, rider));
        Vec2 velocity = {lab_random(&lab, -100, 100), lab_random(&lab, -200, 200)};
        if (seed == 1) velocity = (Vec2){0.2, 0};
        set_motion(&lab, platform, velocity, 0);
        lab_run(&lab, 180);
        size_t count;
        query_contacts(lab.world, rider, &count);
        assert_int_equal(count, 1);
        assert_below(vec2_distance(body_velocity(lab.world, rider), velocity), 0.01);
        assert_near(lab_get(&lab, rider, BODY_Y), 3 * velocity.y, 0.05);
        lab_close(&lab);
    }
}

// Off a surface that moves at u, a ball that was at rest leaves at (1 + bounce) u.
static void a_paddle_strikes_at_any_speed(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        double speed = maths_pow(10, lab_random(&lab, 2, 4.5));
        BodyId ball = lab_add(&lab, ball_at(lab_random(&lab, 10, 80), 0, 4));
        WallId paddle = lab_segment(&lab, (Vec2){0, -50}, (Vec2){0, 50});
        if (seed % 2) lab_run(&lab, 60);
        set_motion(&lab, paddle, (Vec2){speed, 0}, 0);
        lab_run(&lab, 60);
        assert_near(lab_get(&lab, ball, BODY_VX) / speed, 1.5, 1e-6);
        lab_close(&lab);
    }
}

static void a_flipper_never_passes_through_its_ball(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 200) {
        Lab lab = lab_open(seed, 1200);
        WallId flipper = lab_segment(&lab, (Vec2){0, 0}, (Vec2){120, 0});
        double arm = lab_random(&lab, 30, 90), spin = -lab_random(&lab, 10, 40);
        BodyDef def = ball_at(arm, seed % 2 ? -8 : -lab_random(&lab, 8, 25), 8);
        def.bounce = seed % 3 ? 0.3 : 0;
        def.velocity.y = seed % 2 ? 0 : lab_random(&lab, 0, 2500);
        BodyId ball = lab_add(&lab, def);
        if (seed % 4 == 1) lab_run(&lab, 60);
        set_motion(&lab, flipper, (Vec2){0, 0}, spin);
        for (double angle = 0; angle > -0.9;) {
            lab_run(&lab, 1);
            angle = wall_read(lab.world, flipper).angle;
            Vec2 local = vec2_unrotate(body_position(lab.world, ball), maths_direction(angle));
            assert_true(local.y < -7.5 || local.x > 120);
        }
        assert_true(lab_speed(&lab, ball) > 0.85 * -spin * arm);
        lab_close(&lab);
    }
}

static void a_fast_ball_stays_inside_a_loop(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 900);
        Vec2 points[48];
        for (int i = 0; i < 48; i++)
            points[i] = vec2_scale(maths_direction(MATHS_TAU * i / 48), 200);
        WallDef wall = wall_defaults();
        wall.spin = seed % 4 ? 0 : 3;
        wall_create(lab.world, &wall, WALL_LOOP, points, 48);
        BodyDef def = ball_at(0, 190, 8);
        def.bounce = seed % 2 ? 0.5 : 0;
        def.friction = 0;
        def.velocity.x = maths_pow(10, lab_random(&lab, 3, 5));
        BodyId ball = lab_add(&lab, def);
        for (int tick = 0; tick < 120; tick++) {
            lab_run(&lab, 1);
            assert_below(vec2_length(body_position(lab.world, ball)), 192.5);
        }
        lab_close(&lab);
    }
}

static void a_one_way_wall_stops_only_what_comes_from_above(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 900);
        WallId ledge = seed % 2 ? lab_box(&lab, -50, 0, 100, 15)
                                : lab_segment(&lab, (Vec2){-50, 0}, (Vec2){50, 0});
        WallDef wall = wall_read(lab.world, ledge);
        wall.one_way = true;
        wall_write(lab.world, ledge, &wall);
        BodyDef def = ball_at(0, 60, 10);
        def.velocity.y = -lab_random(&lab, 380, 1000);
        def.bounce = 0;
        BodyId jumper = lab_add(&lab, def);
        double peak = 0;
        for (int tick = 0; tick < 200; tick++) {
            lab_run(&lab, 1);
            peak = fmin(peak, lab_get(&lab, jumper, BODY_Y));
        }
        assert_near(peak, 60 - def.velocity.y * def.velocity.y / 1800, 1);
        assert_near(lab_get(&lab, jumper, BODY_Y), -10, 0.05);
        lab_close(&lab);
    }
}

static void no_weight_presses_a_ball_through_a_wall(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    WallDef wall = wall_defaults();
    wall_create(lab.world, &wall, WALL_CHAIN, (Vec2[]){{0, -900}, {0, 0}, {210, 0}, {210, -900}},
                4);
    for (int i = 0; i < 100; i++) lab_add(&lab, ball_at(lab_random(&lab, 5, 205), -5 - i, 4));
    BodyDef boulder = ball_at(105, -600, 100);
    boulder.mass = 1e7;
    lab_add(&lab, boulder);
    lab_run(&lab, 300);
    FOR_EACH_BODY(ball, &lab) {
        assert_near(lab_get(&lab, ball, BODY_X), 105, 102);
        assert_true(lab_get(&lab, ball, BODY_Y) < -3);
    }
    lab_close(&lab);
}

static void a_dragged_body_stops_at_a_wall_and_is_thrown_on_release(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_segment(&lab, (Vec2){100, -500}, (Vec2){100, 500});
    BodyId ball = lab_add(&lab, ball_at(0, 0, 10));
    body_drag(lab.world, ball, (Vec2){300, 40});
    lab_run(&lab, 10);
    assert_below(vec2_distance(body_position(lab.world, ball), (Vec2){90, 40}), 0.1);
    for (int tick = 1; tick <= 30; tick++) {
        body_drag(lab.world, ball, (Vec2){90 - 5 * tick, 40});
        lab_run(&lab, 1);
    }
    body_release_drag(lab.world);
    assert_below(vec2_distance(body_velocity(lab.world, ball), (Vec2){-300, 0}), 3);
    lab_close(&lab);
}

static void a_dragged_body_is_not_strong_enough_to_break_through_a_rope(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    JointEnd last = {0};
    for (int i = 1; i <= 20; i++) {
        JointEnd next = {.point = {400, 0}};
        if (i < 20)
            next.body = lab_add(&lab, ball_at(20 * i, 30 * maths_sin(MATHS_PI * i / 20), 9));
        lab_join(&lab, JOINT_ROPE, last, next);
        last = next;
    }
    BodyId rock = lab_add(&lab, ball_at(200, -30, 30));
    for (int tick = 0; tick < 180; tick++) {
        body_drag(lab.world, rock, (Vec2){200, -30 + 5 * tick});
        lab_run(&lab, 1);
        assert_true(lab_get(&lab, rock, BODY_Y) < 20);
    }
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_cannot_be_felt),
        cmocka_unit_test(a_platform_carries_what_rests_on_it),
        cmocka_unit_test(a_paddle_strikes_at_any_speed),
        cmocka_unit_test(a_flipper_never_passes_through_its_ball),
        cmocka_unit_test(a_fast_ball_stays_inside_a_loop),
        cmocka_unit_test(a_one_way_wall_stops_only_what_comes_from_above),
        cmocka_unit_test(no_weight_presses_a_ball_through_a_wall),
        cmocka_unit_test(a_dragged_body_stops_at_a_wall_and_is_thrown_on_release),
        cmocka_unit_test(a_dragged_body_is_not_strong_enough_to_break_through_a_rope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
