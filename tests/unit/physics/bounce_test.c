// Impacts, against what mechanics says of them.
#include "lab.h"

static void a_box_of_elastic_balls_keeps_its_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 0);
        lab_bounds(&lab, 600, 600);
        for (int i = 0; i < 100; i++) {
            BodyId ball =
                lab_scatter(&lab, elastic_ball_at(0, 0, lab_random(&lab, 5, 20)), 600, 400);
            // Half of the runs start with overlaps, as a careless scene does.
            if (seed % 2)
                body_teleport(lab.world, ball,
                              (Vec2){lab_random(&lab, 0, 600), lab_random(&lab, 0, 600)});
        }
        double energy = lab_energy(&lab);
        lab_run(&lab, 3600);
        assert_near(lab_energy(&lab) / energy, 1, 0.001);
        assert_all_within(&lab, 600, 600);
        assert_below(lab_overlaps(&lab).most, 1e-6);
        lab_close(&lab);
    }
}

static void two_elastic_balls_keep_momentum_and_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 200) {
        Lab lab = lab_open(seed, 0);
        BodyDef a = elastic_ball_at(0, 0, lab_random(&lab, 1, 40));
        BodyDef b = elastic_ball_at(100, 0, lab_random(&lab, 1, 40));
        b.position.y = (a.radius + b.radius) * lab_random(&lab, -0.99, 0.99);
        a.mass = maths_pow(10, lab_random(&lab, -3, 3));
        b.mass = maths_pow(10, lab_random(&lab, -3, 3));
        a.velocity.x = lab_random(&lab, 200, 5000);
        a.flags |= BODY_REPORTS;
        lab_add(&lab, a);
        lab_add(&lab, b);
        double energy = lab_energy(&lab);
        Vec2 momentum = lab_momentum(&lab);
        lab_run(&lab, 60);
        assert_int_equal(lab.hits, 1);
        assert_near(lab_energy(&lab) / energy, 1, 1e-4);
        assert_below(vec2_distance(lab_momentum(&lab), momentum) / momentum.x, 1e-4);
        lab_close(&lab);
    }
}

// The least y that a ball reaches between its next bounce and the one after.
static double next_peak(Lab *lab, BodyId ball) {
    while (lab_get(lab, ball, BODY_VY) >= 0) lab_run(lab, 1);
    double peak = INFINITY;
    while (lab_get(lab, ball, BODY_VY) < 0) {
        lab_run(lab, 1);
        peak = fmin(peak, lab_get(lab, ball, BODY_Y));
    }
    return peak;
}

static void an_elastic_ball_bounces_as_high_for_ever(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 5) {
        Lab lab = lab_open(seed, 500 + 200 * (double)seed);
        double radius = lab_random(&lab, 2, 30), peak = 0;
        lab_segment(&lab, (Vec2){-100, 300 + radius}, (Vec2){100, 300 + radius});
        BodyId ball = lab_add(&lab, elastic_ball_at(0, 0, radius));
        for (int i = 0; i < 100; i++) peak = next_peak(&lab, ball);
        assert_below(peak, 3);
        lab_close(&lab);
    }
}

static void a_ball_rebounds_by_the_square_of_its_bounce_and_comes_to_rest(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 400 + 150 * (double)seed);
        BodyDef def = ball_at(0, 0, lab_random(&lab, 2, 30));
        def.bounce = seed % 2 ? 0.5 : 0.8;
        lab_box(&lab, -100, 400 + def.radius, 200, 50);
        BodyId ball = lab_add(&lab, def);
        assert_near(1 - next_peak(&lab, ball) / 400, def.bounce * def.bounce, 0.02);
        lab_run(&lab, 900);
        assert_true(body_asleep(lab.world, ball));
        assert_near(lab_get(&lab, ball, BODY_Y), 400, 0.01 * def.radius);
        lab_close(&lab);
    }
}

static void no_bounce_is_too_slow(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 0);
        lab_segment(&lab, (Vec2){-100, 10}, (Vec2){5000, 10});
        BodyDef def = elastic_ball_at(0, seed == 1 ? 0 : lab_random(&lab, -1, 0), 10);
        def.velocity = (Vec2){300, 0.5};
        BodyId ball = lab_add(&lab, def);
        lab_run(&lab, 300);
        assert_near(lab_get(&lab, ball, BODY_VY), -0.5, 1e-6);
        assert_near(lab_get(&lab, ball, BODY_VX), 300, 1e-6);
        lab_close(&lab);
    }
}

static void a_cradle_sends_out_as_many_as_came_in(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 24) {
        Lab lab = lab_open(seed, 0);
        int moving = 1 + (int)(seed % 2);
        double radius = lab_random(&lab, 5, 30), speed = lab_random(&lab, 50, 2000);
        // A long run-up lets the row fall asleep first.
        double run_up = speed * (seed % 3 == 0 ? 1 : lab_random(&lab, 0, 0.1));
        BodyId balls[5];
        for (int i = 0; i < 5; i++) {
            BodyDef def = elastic_ball_at(2 * radius * i - (i < moving ? run_up : 0), 0, radius);
            def.velocity.x = i < moving ? speed : 0;
            balls[i] = lab_add(&lab, def);
        }
        lab_run(&lab, 90);
        for (int i = 0; i < 5; i++)
            assert_near(lab_get(&lab, balls[i], BODY_VX) / speed, i >= 5 - moving, 0.01);
        lab_close(&lab);
    }
}

static void a_hanging_cradle_swings_one_ball_out(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyId balls[5];
    for (int i = 0; i < 5; i++) {
        balls[i] = lab_add(&lab, elastic_ball_at(i ? 40 * i : -180, i ? 300 : 240, 20));
        lab_join(&lab, JOINT_ROD, (JointEnd){balls[i]}, (JointEnd){.point = {40 * i, 0}});
    }
    double furthest[5] = {0};
    for (int tick = 0; tick < 140; tick++) {
        lab_run(&lab, 1);
        for (int i = 1; i < 5; i++)
            furthest[i] = fmax(furthest[i], lab_get(&lab, balls[i], BODY_X) - 40 * i);
    }
    assert_near(furthest[4], 180, 1.8);
    for (int i = 1; i < 4; i++) assert_below(furthest[i], 1.8);
    lab_close(&lab);
}

// Galperin, "Playing pool with pi", 2003.
static void colliding_blocks_count_the_digits_of_pi(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 12) {
        Lab lab = lab_open(seed, 0);
        lab_segment(&lab, (Vec2){0, -100}, (Vec2){0, 100});
        BodyDef light = elastic_ball_at(lab_random(&lab, 30, 150), 0, 10),
                heavy = elastic_ball_at(200, 0, 20);
        light.mass = 1;
        light.flags |= BODY_REPORTS;
        heavy.mass = seed % 2 ? 100 : 10000;
        heavy.velocity.x = -lab_random(&lab, 50, 1000);
        lab_add(&lab, light);
        lab_add(&lab, heavy);
        lab_run(&lab, 3000);
        assert_int_equal(lab.hits, seed % 2 ? 31 : 314);
        assert_int_equal(lab.leaves, lab.hits);
        lab_close(&lab);
    }
}

static void a_cut_shot_leaves_along_the_line_of_centers(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        double angle = lab_random(&lab, -1.4, 1.4);
        BodyDef cue = elastic_ball_at(-lab_random(&lab, 30, 300), -20 * maths_sin(angle), 10);
        cue.velocity.x = 2000;
        lab_add(&lab, cue);
        BodyId ball = lab_add(&lab, elastic_ball_at(0, 0, 10));
        lab_run(&lab, 20);
        Vec2 velocity = body_velocity(lab.world, ball);
        assert_near(maths_atan2(velocity.y, velocity.x), angle, 0.5 * MATHS_PI / 180);
        lab_close(&lab);
    }
}

static BodyDef bullet_at(double x, double y, double speed) {
    BodyDef def = elastic_ball_at(x, y, 2);
    def.velocity.x = speed;
    return def;
}

static void bullets_do_not_pass_through_a_thin_wall(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    lab_segment(&lab, (Vec2){0, -10}, (Vec2){0, 10000});
    for (int i = 0; i < 1000; i++)
        lab_add(&lab, bullet_at(-lab_random(&lab, 3, 500), 10 * i, 10000));
    lab_run(&lab, 5);
    FOR_EACH_BODY(bullet, &lab) {
        assert_true(lab_get(&lab, bullet, BODY_X) < 0);
        assert_near(lab_get(&lab, bullet, BODY_VX), -10000, 1e-6);
    }
    lab_close(&lab);
}

static void bullets_do_not_pass_through_each_other(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 2000; i++) {
        double side = i % 2 ? 1 : -1;
        lab_add(&lab, bullet_at(side * lab_random(&lab, 3, 500), 5 * (i - i % 2), -side * 10000));
    }
    lab_run(&lab, 5);
    FOR_EACH_BODY(bullet, &lab) {
        assert_near(lab_get(&lab, bullet, BODY_VX), bullet.index % 2 ? 10000 : -10000, 1e-6);
    }
    lab_close(&lab);
}

static void a_sensor_on_a_bullets_path_reports_it(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 1000; i++) {
        BodyDef sensor = ball_at(0, 10 * i, 2);
        sensor.flags |= BODY_SENSOR | BODY_REPORTS | (i % 2 ? BODY_FIXED : 0);
        lab_add(&lab, sensor);
        lab_add(&lab, bullet_at(-lab_random(&lab, 5, 500), 10 * i, 10000));
    }
    WallId line = lab_segment(&lab, (Vec2){50, -10}, (Vec2){50, 10000});
    WallDef def = wall_read(lab.world, line);
    def.sensor = def.reports = true;
    wall_write(lab.world, line, &def);
    lab_run(&lab, 5);
    assert_int_equal(lab.hits, 2000);
    assert_int_equal(lab.leaves, 2000);
    assert_near(lab_momentum(&lab).x, 1000 * 10000 * MATHS_PI * 4, 1e-3);
    lab_close(&lab);
}

// A disc that slides on a rough floor ends up rolling at two thirds of its speed.
static void friction_turns_a_bounce_into_spin(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    lab_segment(&lab, (Vec2){-1000, 50}, (Vec2){1000, 50});
    BodyDef def = ball_at(0, 0, 10);
    def.velocity = (Vec2){90, 600};
    BodyId ball = lab_add(&lab, def);
    lab_run(&lab, 10);
    assert_near(lab_get(&lab, ball, BODY_VX), 60, 1e-9);
    assert_near(lab_get(&lab, ball, BODY_SPIN), 6, 1e-9);
    assert_near(lab_get(&lab, ball, BODY_VY), -300, 1e-9);
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_of_elastic_balls_keeps_its_energy),
        cmocka_unit_test(two_elastic_balls_keep_momentum_and_energy),
        cmocka_unit_test(an_elastic_ball_bounces_as_high_for_ever),
        cmocka_unit_test(a_ball_rebounds_by_the_square_of_its_bounce_and_comes_to_rest),
        cmocka_unit_test(no_bounce_is_too_slow),
        cmocka_unit_test(a_cradle_sends_out_as_many_as_came_in),
        cmocka_unit_test(a_hanging_cradle_swings_one_ball_out),
        cmocka_unit_test(colliding_blocks_count_the_digits_of_pi),
        cmocka_unit_test(a_cut_shot_leaves_along_the_line_of_centers),
        cmocka_unit_test(bullets_do_not_pass_through_a_thin_wall),
        cmocka_unit_test(bullets_do_not_pass_through_each_other),
        cmocka_unit_test(a_sensor_on_a_bullets_path_reports_it),
        cmocka_unit_test(friction_turns_a_bounce_into_spin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
