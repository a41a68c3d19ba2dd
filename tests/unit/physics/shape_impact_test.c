// Shapes that strike things: what is conserved, and that nothing passes through.
#include "rigid_lab.h"

static BodyDef elastic_at(double x, double y) {
    return elastic_ball_at(x, y, 10);
}

static BodyId add_random_polygon(Lab *lab, BodyDef def) {
    Vec2 points[9];
    size_t count = (size_t)lab_random(lab, 3, 9);
    for (size_t i = 0; i < count; i++)
        points[i] = vec2_scale(maths_direction(MATHS_TAU * (double)i / (double)count),
                               lab_random(lab, 15, 50));
    def.angle = lab_random(lab, 0, 6);
    def.spin = lab_random(lab, -8, 8);
    return lab_add_polygon(lab, def, points, count);
}

// Each is held to a share of the sizes that go into it, since the sums may be near zero.
static void assert_conserved(Lab *lab, int steps, double share) {
    double energy = lab_energy(lab);
    Vec2 momentum = lab_momentum(lab);
    double angular = lab_angular_momentum(lab);
    double scale = 0;
    FOR_EACH_BODY(body, lab) scale += lab_get(lab, body, BODY_MASS) * lab_speed(lab, body);

    lab_run(lab, steps);
    assert_near(lab_energy(lab), energy, share * energy);
    assert_below(vec2_distance(lab_momentum(lab), momentum), share * scale);
    assert_near(lab_angular_momentum(lab), angular, share * scale * 20);
}

// The impulse is 2 v / (1/m + 1/M + r^2 / I).
static void an_elastic_ball_strikes_a_free_bar(void **state) {
    (void)state;
    for (int arm = 0; arm <= 90; arm += 15) {
        Lab lab = lab_open(1, 0);
        BodyId bar = lab_add_box(&lab, elastic_at(0, 0), 200, 10);
        BodyDef def = elastic_at(arm, -103);
        def.velocity.y = 400;
        BodyId ball = lab_add(&lab, def);
        assert_conserved(&lab, 20, 1e-6);

        double ball_mass = MATHS_PI * 100, inertia = 2000 * (200.0 * 200 + 10 * 10) / 12;
        double impulse = 2 * 400 / (1 / ball_mass + 1 / 2000.0 + arm * arm / inertia);
        assert_near(lab_get(&lab, ball, BODY_VY), 400 - impulse / ball_mass, 1e-6);
        assert_near(lab_get(&lab, bar, BODY_SPIN), impulse * arm / inertia, 1e-8);
        lab_close(&lab);
    }
}

static void two_elastic_polygons_in_flight_keep_momentum_and_energy(void **state) {
    (void)state;
    int hits = 0;
    FOR_EACH_SEED(seed, 300) {
        Lab lab = lab_open(seed, 0);
        BodyDef def = elastic_at(-150, lab_random(&lab, -30, 30));
        def.velocity.x = lab_random(&lab, 200, 3000);
        def.flags |= BODY_REPORTS;
        add_random_polygon(&lab, def);
        add_random_polygon(&lab, elastic_at(0, 0));
        assert_conserved(&lab, 90, 0.01);
        hits += lab.hits > 0;
        lab_close(&lab);
    }
    assert_in_range(hits, 270, 300);
}

static void a_gas_of_shapes_and_discs_keeps_its_energy(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    lab_bounds(&lab, 900, 900);
    for (int i = 0; i < 49; i++) {
        BodyDef def = elastic_at(90 + i % 7 * 120, 90 + floor(i / 7.0) * 120);
        def.velocity = (Vec2){lab_random(&lab, -300, 300), lab_random(&lab, -300, 300)};
        if (i % 3 == 0) lab_add(&lab, def);
        if (i % 3 == 1) add_random_polygon(&lab, def);
        if (i % 3 == 2) lab_add_capsule(&lab, def, 60, 6);
    }
    double energy = lab_energy(&lab);
    lab_run(&lab, 1200);
    assert_near(lab_energy(&lab), energy, 0.01 * energy);
    lab_close(&lab);
}

// The speeds put the touch in every part of a substep.
static void boxes_without_bounce_do_not_rebound(void **state) {
    (void)state;
    for (int speed = 10; speed < 400; speed += 3) {
        Lab lab = lab_open(1, 900);
        lab_floor(&lab);
        BodyDef def = block_at(0, -20);
        def.friction = 0;
        BodyId struck = lab_add_box(&lab, def, 40, 40);
        def.position.x = -45.1;
        def.velocity.x = speed;
        BodyId striker = lab_add_box(&lab, def, 40, 40);
        lab_run(&lab, 40);
        assert_near(lab_get(&lab, striker, BODY_VX), speed / 2.0, 0.02 * speed);
        assert_near(lab_get(&lab, struck, BODY_VX), speed / 2.0, 0.02 * speed);
        lab_close(&lab);
    }
}

// Several of these gaps close just as a step ends, where it is in doubt whether they meet in it.
static void elastic_boxes_on_a_floor_pass_a_blow_along(void **state) {
    (void)state;
    for (int gap = 0; gap <= 20; gap++) {
        Lab lab = lab_open(1, 900);
        lab_floor(&lab);
        BodyId boxes[4];
        for (int i = 0; i < 4; i++) {
            BodyDef def = elastic_at(i == 0 ? -140 : (i - 1) * (40 + gap), -20);
            def.velocity.x = i == 0 ? 400 : 0;
            boxes[i] = lab_add_box(&lab, def, 40, 40);
        }
        lab_run(&lab, 40);
        for (int i = 0; i < 4; i++)
            assert_near(lab_get(&lab, boxes[i], BODY_VX), i == 3 ? 400 : 0, 4);
        lab_close(&lab);
    }
}

// Every fourth distance ends with a step. On a slider, the bounce is the solver's.
static void an_elastic_box_on_a_floor_comes_back_from_a_wall(void **state) {
    (void)state;
    for (int is_on_a_slider = 0; is_on_a_slider < 2; is_on_a_slider++) {
        for (int distance = 5; distance <= 100; distance += 5) {
            Lab lab = lab_open(1, 900);
            lab_floor(&lab);
            lab_box(&lab, 20 + distance, -100, 50, 100);
            BodyDef def = elastic_at(0, -20);
            def.velocity.x = 400;
            BodyId box = lab_add_box(&lab, def, 40, 40);
            if (is_on_a_slider)
                lab_add_joint(&lab, joint_at(JOINT_SLIDER, (BodyId){0}, box, def.position));
            lab_run(&lab, 30);
            assert_near(lab_get(&lab, box, BODY_VX), -400, 4);
            lab_close(&lab);
        }
    }
}

// It rises to the square of its restitution times its height.
static void a_box_that_lands_flat_bounces_flat(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_box(&lab, -100, 0, 103, 20);
    lab_box(&lab, 3, 0, 100, 20);
    BodyDef def = ball_at(0, -310, 10);
    def.bounce = 0.8;
    def.flags |= BODY_REPORTS;
    BodyId box = lab_add_box(&lab, def, 50, 20);
    lab_run(&lab, 55);
    while (lab_get(&lab, box, BODY_VY) < 0) lab_run(&lab, 1);
    assert_near(-10 - lab_get(&lab, box, BODY_Y), 0.64 * 300, 0.2);
    assert_below(lab_get(&lab, box, BODY_ANGLE), 1e-6);
    assert_int_equal(lab.hits, 2);
    lab_close(&lab);
}

static void no_fast_box_passes_a_thin_wall(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 1000) {
        Lab lab = lab_open(seed, seed % 2 ? 900 : 0);
        lab_segment(&lab, (Vec2){0, -1e5}, (Vec2){0, 1e5});
        BodyDef def = ball_at(lab_random(&lab, -400, -50), 0, 10);
        def.velocity = vec2_scale(maths_direction(lab_random(&lab, -1, 1)), 10000);
        def.angle = lab_random(&lab, 0, 6);
        def.spin = lab_random(&lab, -50, 50);
        def.bounce = (double)(seed % 3) / 2;
        BodyId box = lab_add_box(&lab, def, lab_random(&lab, 2, 60), lab_random(&lab, 2, 20));
        lab_run(&lab, 20);
        assert_true(lab_get(&lab, box, BODY_X) < 0);
        lab_close(&lab);
    }
}

// The plank is the heavier by far, so it could not have got out of the way.
static void no_bullet_passes_a_thin_loose_plank(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 1000) {
        Lab lab = lab_open(seed, 0);
        BodyId plank = lab_add_box(&lab, block_at(0, 0), 2, 400);
        if (seed % 4 == 0)
            lab_add_joint(&lab, joint_at(JOINT_HINGE, (BodyId){0}, plank, (Vec2){0, -200}));
        BodyDef def = ball_at(lab_random(&lab, -400, -50), lab_random(&lab, -100, 100), 2);
        def.velocity.x = 10000;
        def.bounce = (double)(seed % 3) / 2;
        BodyId bullet = seed % 5 ? lab_add(&lab, def) : lab_add_box(&lab, def, 6, 2);
        lab_run(&lab, 6);

        Vec2 offset = vec2_sub(body_position(lab.world, bullet), body_position(lab.world, plank));
        assert_true(vec2_dot(offset, maths_direction(lab_get(&lab, plank, BODY_ANGLE))) < 0);
        lab_close(&lab);
    }
}

static void add_heap(Lab *lab) {
    lab_bounds(lab, 700, 2400);
    for (int i = 0; i < 120; i++) {
        BodyDef def = ball_at(70 + i % 6 * 110, 2330 - floor(i / 6.0) * 110, 18);
        if (i % 4 == 0) lab_add(lab, def);
        if (i % 4 == 1) add_random_polygon(lab, def);
        if (i % 4 == 2) lab_add_capsule(lab, def, 60, 8);
        if (i % 4 == 3) lab_add_box(lab, def, lab_random(lab, 10, 80), lab_random(lab, 10, 50));
    }
}

static void a_heap_of_everything_loses_energy_and_comes_to_rest(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 3) {
        Lab lab = lab_open(seed, 900);
        add_heap(&lab);
        FOR_EACH_BODY(body, &lab) body_set_number(lab.world, body, BODY_SPIN_DAMPING, 0.5);
        double least = lab_energy(&lab);
        for (int tick = 0; tick < 1200 && !lab_all_asleep(&lab); tick += 30) {
            lab_run(&lab, 30);
            assert_true(lab_energy(&lab) < least + 1e-4 * fabs(least));
            least = fmin(least, lab_energy(&lab));
        }
        assert_true(lab_all_asleep(&lab));

        // Sharp corners may graze by 4% of the thinner shape's thickness, which is at most 31 px.
        assert_below(lab_deepest(&lab), 0.04 * 31);
        lab_close(&lab);
    }
}

static void shapes_give_the_same_bits_at_any_width_and_on_any_threads(void **state) {
    (void)state;
    Lab labs[2] = {lab_open(1, 900), lab_open_with_threads(1, 900, 3)};
    physics_workspace_use_wide_lanes(labs[1].workspace, false);
    for (int i = 0; i < 2; i++) {
        add_heap(&labs[i]);
        for (uint32_t index = 0; index < 60; index += 2) {
            BodyId a = body_at_index(labs[i].world, index);
            BodyId b = body_at_index(labs[i].world, index + 1);
            JointDef def =
                joint_at((JointType)(index / 2 % 7), a, b, body_position(labs[i].world, b));
            def.has_limits = def.has_motor = index % 4 == 0;
            def.high = def.motor_speed = 1;
            def.motor_most = 1e6;
            lab_add_joint(&labs[i], def);
        }
        lab_run(&labs[i], 150);
    }
    assert_all_finite(&labs[0]);
    assert_int_equal(lab_hash(&labs[0]), lab_hash(&labs[1]));
    lab_close(&labs[0]);
    lab_close(&labs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_ball_strikes_a_free_bar),
        cmocka_unit_test(two_elastic_polygons_in_flight_keep_momentum_and_energy),
        cmocka_unit_test(a_gas_of_shapes_and_discs_keeps_its_energy),
        cmocka_unit_test(boxes_without_bounce_do_not_rebound),
        cmocka_unit_test(elastic_boxes_on_a_floor_pass_a_blow_along),
        cmocka_unit_test(an_elastic_box_on_a_floor_comes_back_from_a_wall),
        cmocka_unit_test(a_box_that_lands_flat_bounces_flat),
        cmocka_unit_test(no_fast_box_passes_a_thin_wall),
        cmocka_unit_test(no_bullet_passes_a_thin_loose_plank),
        cmocka_unit_test(a_heap_of_everything_loses_energy_and_comes_to_rest),
        cmocka_unit_test(shapes_give_the_same_bits_at_any_width_and_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
