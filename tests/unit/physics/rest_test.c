// Resting contact: piles, rolling, sleep and overlap.
#include "lab.h"

static void a_heavy_ball_rests_on_a_light_one(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, 900);
        lab_segment(&lab, (Vec2){-100, 20}, (Vec2){100, 20});
        BodyDef light = ball_at(0, 0, 20),
                heavy = ball_at(0, seed == 1 ? -40 : -lab_random(&lab, 40, 200), 20);
        light.mass = 1;
        heavy.mass = 100;
        BodyId below = lab_add(&lab, light), above = lab_add(&lab, heavy);
        lab_run(&lab, 300);
        assert_near(lab_get(&lab, below, BODY_Y), 0, 1);
        assert_near(lab_get(&lab, below, BODY_Y) - lab_get(&lab, above, BODY_Y), 40, 1);
        assert_below(lab_top_speed(&lab), 0.1);
        lab_close(&lab);
    }
}

// About 12 deep once they have fallen.
static void pour_500_balls(Lab *lab) {
    for (int i = 0; i < 500; i++) {
        int row = i / 36;
        lab_add(lab, ball_at(12 + 22.5 * (i % 36) + lab_random(lab, -1, 1) + 10 * (row % 2),
                             585 - 22 * row, 10));
    }
}

static void a_pile_comes_to_rest(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 900);
        Vec2 bowl[] = {{0, -500}, {0, 600}, {830, 600}, {830, -500}};
        WallDef def = wall_defaults();
        if (seed % 2) wall_create(lab.world, &def, WALL_CHAIN, bowl, 4);
        if (seed % 2 == 0) lab_bounds(&lab, 830, 600);
        pour_500_balls(&lab);
        lab_run(&lab, 300);
        assert_below(lab_top_speed(&lab), 1);
        assert_below(lab_overlaps(&lab).mean, 0.02);
        lab_run(&lab, 60);
        FOR_EACH_BODY(ball, &lab) {
            assert_true(body_asleep(lab.world, ball));
            assert_near(lab_get(&lab, ball, BODY_X), 415, 405.2);
            assert_near(lab_get(&lab, ball, BODY_Y), 300, 290.2);
        }
        lab_close(&lab);
    }
}

static void a_sleeping_stack_falls_as_soon_as_its_support_goes(void **state) {
    (void)state;
    enum { WALL, FIXED_BODY, LOWEST_BODY, WALL_MOVED, WAYS };
    for (int way = 0; way < WAYS; way++) {
        Lab lab = lab_open(1, 900);
        BodyDef base = ball_at(0, 20, 10);
        if (way == FIXED_BODY) base.flags |= BODY_FIXED;
        WallId floor = lab_box(&lab, -50, 30, 100, 10);
        BodyId lowest = lab_add(&lab, base), top = lowest;
        for (int i = 0; i < 5; i++) top = lab_add(&lab, ball_at(0, -20 * i, 10));
        lab_run(&lab, 120);
        assert_true(body_asleep(lab.world, top));
        WallDef moved = wall_read(lab.world, floor);
        moved.position.x += 500;
        if (way == WALL) wall_remove(lab.world, floor);
        if (way == WALL_MOVED) wall_write(lab.world, floor, &moved);
        if (way == FIXED_BODY || way == LOWEST_BODY) body_remove(lab.world, lowest);
        lab_run(&lab, 1);
        assert_near(lab_get(&lab, top, BODY_VY), 900 * TICK, 0.5 * 900 * TICK);
        lab_close(&lab);
    }
}

static void a_ball_that_grows_rests_on_the_floor(void **state) {
    (void)state;
    for (int bounded = 0; bounded < 2; bounded++) {
        Lab lab = lab_open(1, 900);
        if (bounded) lab_bounds(&lab, 1000, 600);
        if (!bounded) lab_segment(&lab, (Vec2){0, 600}, (Vec2){1000, 600});
        BodyId ball = lab_add(&lab, ball_at(500, 590, 10));
        lab_run(&lab, 60);
        body_set_number(lab.world, ball, BODY_RADIUS, 100);
        assert_true(query_at(lab.world, (Vec2){590, 580}, NULL).generation);
        for (int tick = 0; tick < 60; tick++) {
            lab_run(&lab, 1);
            assert_true(lab_get(&lab, ball, BODY_Y) > 499.9);
        }
        assert_near(lab_get(&lab, ball, BODY_Y), 500, 0.1);
        lab_close(&lab);
    }
}

static void a_disc_rolls_down_a_slope_at_two_thirds_of_the_sliding_rate(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 900);
        Vec2 along = maths_direction(lab_random(&lab, 0.05, 0.9));
        double radius = lab_random(&lab, 4, 40);
        WallId slope = lab_segment(&lab, vec2_scale(along, -100), vec2_scale(along, 5000));
        WallDef rough = wall_read(lab.world, slope);
        BodyDef def = ball_at(along.y * radius, -along.x * radius, radius);
        rough.friction = def.friction = 1;
        wall_write(lab.world, slope, &rough);
        BodyId disc = lab_add(&lab, def);
        lab_run(&lab, 120);
        double speed = 2 * (2.0 / 3 * 900 * along.y);
        assert_near(lab_speed(&lab, disc) / speed, 1, 0.02);
        assert_near(lab_get(&lab, disc, BODY_SPIN) * radius / speed, 1, 0.02);
        assert_near(vec2_distance(body_position(lab.world, disc), def.position) / speed, 1, 0.02);
        lab_close(&lab);
    }
}

static void an_upright_body_slides_to_a_stop_as_coulomb_says(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_box(&lab, -100, 10, 1000, 10);
    BodyDef def = ball_at(0, 0, 10);
    def.flags |= BODY_UPRIGHT;
    def.velocity.x = 300;
    BodyId puck = lab_add(&lab, def);
    lab_run(&lab, 120);
    assert_near(lab_get(&lab, puck, BODY_X), 300.0 * 300 / (2 * 0.4 * 900), 1);
    assert_near(lab_get(&lab, puck, BODY_ANGLE), 0, 0);
    lab_close(&lab);
}

static void pushing_moves_each_by_its_share(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 0);
        Vec2 along = maths_direction(lab_random(&lab, 0, MATHS_TAU));
        BodyDef light = ball_at(0, 0, 10), heavy = ball_at(12 * along.x, 12 * along.y, 10);
        light.mass = 1;
        heavy.mass = 3;
        light.flags |= BODY_PUSHES;
        if (seed % 2) heavy.flags |= BODY_PUSHES;
        light.velocity = heavy.velocity = (Vec2){seed > 5 ? 60 : 0, 0};
        BodyId a = lab_add(&lab, light), b = lab_add(&lab, heavy);
        lab_run(&lab, 1);
        Vec2 travel = vec2_scale(light.velocity, TICK);
        assert_below(vec2_distance(body_position(lab.world, a), vec2_add_scaled(travel, along, -6)),
                     1e-9);
        assert_below(vec2_distance(body_position(lab.world, b), vec2_add_scaled(travel, along, 14)),
                     1e-9);
        assert_below(vec2_distance(body_velocity(lab.world, a), light.velocity), 0);
        assert_below(vec2_distance(body_velocity(lab.world, b), light.velocity), 0);
        lab_close(&lab);
    }
}

static void a_pushing_body_slides_along_a_wall_and_keeps_its_velocity(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    lab_segment(&lab, (Vec2){50, -5000}, (Vec2){50, 5000});
    BodyDef def = ball_at(0, 0, 10);
    def.flags |= BODY_PUSHES | BODY_REPORTS;
    def.velocity = (Vec2){3000, 120};
    BodyId body = lab_add(&lab, def);
    lab_run(&lab, 60);
    assert_near(lab_get(&lab, body, BODY_X), 40, 0.01);
    assert_near(lab_get(&lab, body, BODY_Y), 120, 0.01);
    assert_near(lab_get(&lab, body, BODY_VX), 3000, 1e-6);
    assert_int_equal(lab.hits, 1);
    lab_close(&lab);
}

static uint64_t separate_from_one_point(int count) {
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < count; i++) lab_add(&lab, ball_at(100, 100, 10));
    lab_run(&lab, 180);
    assert_below(lab_overlaps(&lab).most, 0.05);
    assert_below(lab_top_speed(&lab), 10);
    // Packed tightly, they would fill a disc of radius 10.5 sqrt(count).
    FOR_EACH_BODY(ball, &lab) {
        assert_below(vec2_distance(body_position(lab.world, ball), (Vec2){100, 100}),
                     20 * sqrt(count));
    }
    uint64_t hash = lab_hash(&lab);
    lab_close(&lab);
    return hash;
}

static void bodies_at_one_point_separate_calmly_and_repeatably(void **state) {
    (void)state;
    int counts[] = {2, 3, 20, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(separate_from_one_point(counts[i]), separate_from_one_point(counts[i]));
}

static void a_center_on_a_wall_or_its_end_is_moved_off_it(void **state) {
    (void)state;
    Vec2 places[] = {{50, 0}, {0, 0}, {100, 0}, {250, 50}, {200, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Lab lab = lab_open(1, 0);
        lab_segment(&lab, (Vec2){0, 0}, (Vec2){100, 0});
        lab_box(&lab, 200, 0, 100, 100);
        BodyId ball = lab_add(&lab, ball_at(places[i].x, places[i].y, 10));
        lab_run(&lab, 60);
        Vec2 position = body_position(lab.world, ball);
        body_remove(lab.world, ball);
        assert_false(query_overlaps(lab.world, position, 9.9, NULL));
        assert_true(query_overlaps(lab.world, position, 10.5, NULL));
        lab_close(&lab);
    }
}

// As in a game of merging fruit: what is dropped in is of any size, and some of it swells at once.
static void a_jar_of_mixed_sizes_settles(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 3) {
        Lab lab = lab_open(seed, 1200);
        WallDef def = wall_defaults();
        wall_create(lab.world, &def, WALL_CHAIN,
                    (Vec2[]){{0, -2000}, {0, 700}, {450, 700}, {450, -2000}}, 4);
        for (uint32_t i = 0; i < 60; i++) {
            BodyDef fruit =
                ball_at(lab_random(&lab, 70, 380), -600, 8 * maths_pow(8, lab_random(&lab, 0, 1)));
            fruit.bounce = 0.2;
            lab_add(&lab, fruit);
            BodyId old = body_at_index(lab.world, i / 2);
            if (i % 4 == 3)
                body_set_number(lab.world, old, BODY_RADIUS, 1.3 * lab_get(&lab, old, BODY_RADIUS));
            lab_run(&lab, 30);
        }
        lab_run(&lab, 600);
        // The smallest can be wedged under a thousand times its weight, which sinks it by 2.2 px.
        assert_below(lab_overlaps(&lab).most, 2.2 / 8);
        assert_below(lab_overlaps(&lab).mean, 0.02);
        assert_below(lab_top_speed(&lab), 1);
        FOR_EACH_BODY(fruit, &lab) {
            assert_near(lab_get(&lab, fruit, BODY_X), 225,
                        225 - 0.95 * lab_get(&lab, fruit, BODY_RADIUS));
            assert_true(lab_get(&lab, fruit, BODY_Y) < 700);
        }
        lab_close(&lab);
    }
}

// Bouncing such a crowd would take dozens of impacts for each body in every step.
static void a_crowd_that_is_steered_together_is_left_to_the_solver(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 400; i++) lab_scatter(&lab, ball_at(0, 0, 6), 400, 0);
    for (int tick = 0; tick < 150; tick++) {
        FOR_EACH_BODY(body, &lab) {
            Vec2 inwards = vec2_sub((Vec2){200, 200}, body_position(lab.world, body));
            body_set_velocity(lab.world, body, vec2_scale(vec2_normalized(inwards), 100));
        }
        lab_run(&lab, 1);
    }
    assert_in_range(physics_stats(lab.workspace).bounces, 0, 400);
    assert_below(lab_overlaps(&lab).mean, 0.1);
    lab_close(&lab);
}

static void a_slow_drifter_never_sleeps(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef def = ball_at(0, 0, 100);
    def.velocity.x = 0.01;
    BodyId drifter = lab_add(&lab, def);
    lab_run(&lab, 600);
    assert_near(lab_get(&lab, drifter, BODY_X), 0.1, 1e-9);
    lab_close(&lab);
}

static void damping_is_exponential(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef def = ball_at(0, 0, 10);
    def.velocity.x = 100;
    def.spin = 5;
    def.damping = 2;
    def.spin_damping = 1;
    BodyId ball = lab_add(&lab, def);
    lab_run(&lab, 60);
    assert_near(lab_get(&lab, ball, BODY_VX), 100 * maths_exp(-2), 1e-9);
    assert_near(lab_get(&lab, ball, BODY_X), 50 * (1 - maths_exp(-2)), 0.01);
    assert_near(lab_get(&lab, ball, BODY_SPIN), 5 * maths_exp(-1), 1e-9);
    lab_close(&lab);
}

// Gravity is across the line between the two, so only the slope presses them together.
static void a_ball_that_slides_into_a_peg_loses_its_speed(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 900);
        Vec2 down = maths_direction(lab_random(&lab, 0.5, 0.9));
        Vec2 foot = vec2_scale(vec2_perpendicular(down), 20);
        lab_segment(&lab, vec2_add_scaled(foot, down, -500), vec2_add_scaled(foot, down, 500));

        BodyDef def = ball_at(40, 0, 20);
        def.friction = 0;
        def.bounce = lab_random(&lab, 0.02, 0.1);
        def.flags |= BODY_FIXED;
        lab_add(&lab, def);
        def.position = vec2_scale(down, -lab_random(&lab, 1, 30));
        def.flags &= ~BODY_FIXED;
        BodyId ball = lab_add(&lab, def);

        lab_run(&lab, 90);
        assert_near(lab_get(&lab, ball, BODY_VX), 0, 1);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_that_slides_into_a_peg_loses_its_speed),
        cmocka_unit_test(a_heavy_ball_rests_on_a_light_one),
        cmocka_unit_test(a_pile_comes_to_rest),
        cmocka_unit_test(a_sleeping_stack_falls_as_soon_as_its_support_goes),
        cmocka_unit_test(a_ball_that_grows_rests_on_the_floor),
        cmocka_unit_test(a_disc_rolls_down_a_slope_at_two_thirds_of_the_sliding_rate),
        cmocka_unit_test(an_upright_body_slides_to_a_stop_as_coulomb_says),
        cmocka_unit_test(pushing_moves_each_by_its_share),
        cmocka_unit_test(a_pushing_body_slides_along_a_wall_and_keeps_its_velocity),
        cmocka_unit_test(bodies_at_one_point_separate_calmly_and_repeatably),
        cmocka_unit_test(a_center_on_a_wall_or_its_end_is_moved_off_it),
        cmocka_unit_test(a_jar_of_mixed_sizes_settles),
        cmocka_unit_test(a_crowd_that_is_steered_together_is_left_to_the_solver),
        cmocka_unit_test(a_slow_drifter_never_sleeps),
        cmocka_unit_test(damping_is_exponential),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
