// Hinges, sliders, wheels, welds and anchored joints.
#include "rigid_lab.h"

static const BodyId WORLD;

// A physical pendulum's period is 2 pi sqrt(I / (m g d)), times 1 + amplitude^2 / 16.
static void a_hinged_bar_swings_with_a_pendulums_period_and_keeps_its_energy(void **state) {
    (void)state;
    for (int length = 40; length <= 640; length *= 4) {
        const double amplitude = 0.2;
        Lab lab = lab_open(1, 900);
        BodyDef def = block_at(-sin(amplitude) * length / 2, cos(amplitude) * length / 2);
        def.angle = amplitude;
        BodyId bar = lab_add_box(&lab, def, 10, length);
        lab_add_joint(&lab, joint_at(JOINT_HINGE, WORLD, bar, (Vec2){0, 0}));

        double crossings[11], last = amplitude, peak = 0;
        for (int tick = 1, count = 0; count < 11; tick++) {
            assert_in_range(tick, 0, 10000);
            lab_run(&lab, 1);
            double angle = lab_get(&lab, bar, BODY_ANGLE);
            if (last > 0 && angle <= 0) crossings[count++] = (tick + angle / (last - angle)) * TICK;
            if (count == 10) peak = fmax(peak, angle);
            last = angle;
        }
        double gyration = (100.0 + length * length) / 12 + length * length / 4.0;
        double period =
            MATHS_TAU * sqrt(gyration / (900 * length / 2.0)) * (1 + amplitude * amplitude / 16);
        assert_near((crossings[10] - crossings[0]) / 10, period, 0.01 * period);
        assert_near(peak, amplitude, 0.02 * amplitude);
        lab_close(&lab);
    }
}

// A pan that hangs from a point: a floor and two sides. Returns it.
static BodyId add_pan(Lab *lab, double x) {
    Vec2 outline[] = {{-130, 60}, {-120, 60}, {-120, 300}, {120, 300},
                      {120, 60},  {130, 60},  {130, 310},  {-130, 310}};
    return lab_add_polygon(lab, block_at(x, 0), outline, COUNT_OF(outline));
}

static void a_balance_weighs_500_circles_against_a_box(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyDef def = block_at(0, 0);
    def.spin_damping = 3;
    BodyId beam = lab_add_box(&lab, def, 620, 20);
    JointId pivot = lab_add_joint(&lab, joint_at(JOINT_HINGE, WORLD, beam, (Vec2){0, -100}));
    for (int side = -1; side <= 1; side += 2) {
        BodyId pan = add_pan(&lab, side * 300);
        body_set_number(lab.world, pan, BODY_DAMPING, 5);
        lab_add_joint(&lab, joint_at(JOINT_HINGE, beam, pan, (Vec2){side * 300, 0}));
    }
    for (int i = 0; i < 500; i++)
        lab_add(&lab, ball_at(-408 + i % 25 * 9 + lab_random(&lab, -0.4, 0.4),
                              295 - floor(i / 25.0) * 9, 4));
    BodyDef weight = block_at(300, 260);
    weight.mass = 500 * MATHS_PI * 16;
    lab_add_box(&lab, weight, 80, 80);

    lab_run(&lab, 900);
    double mass = 0;
    FOR_EACH_BODY(body, &lab) mass += lab_get(&lab, body, BODY_MASS);
    assert_below(joint_angle(lab.world, pivot), 0.5 * DEGREE);
    assert_near(joint_load(lab.world, pivot), mass * 900, 0.02 * mass * 900);
    lab_close(&lab);
}

// A small weight on a long arm, which lies level.
static JointDef weight_on_an_arm(Lab *lab, JointType type) {
    BodyDef def = block_at(200, 0);
    def.mass = 500;
    return joint_at(type, WORLD, lab_add_box(lab, def, 12, 12), (Vec2){0, 0});
}

static void a_motor_stalls_at_its_torque(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        Lab lab = lab_open(1, 900);
        JointDef def = weight_on_an_arm(&lab, JOINT_HINGE);
        def.has_motor = true;
        def.motor_speed = -1;
        def.motor_most = 500.0 * 900 * 200 * (1 + side * 0.01);
        JointId hinge = lab_add_joint(&lab, def);
        lab_run(&lab, 30);

        // The surplus gives it the acceleration 0.01 g / 200.
        assert_near(joint_angle(lab.world, hinge), -side * 0.045 * 0.25 / 2, 0.0003);
        lab_close(&lab);
    }
}

static void a_motor_without_a_most_keeps_its_speed_under_load(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    JointDef def = weight_on_an_arm(&lab, JOINT_HINGE);
    def.has_motor = true;
    def.motor_speed = -3;
    JointId hinge = lab_add_joint(&lab, def);
    lab_run(&lab, 600);
    assert_near(joint_angle(lab.world, hinge), -30, 0.03);
    assert_below(lab_joint_gap(&lab, hinge), 0.05);
    lab_close(&lab);
}

// A plunger. With a force of its own, it stalls where the spring's m w^2 x equals that.
static void only_a_motor_with_a_most_stalls_against_its_spring(void **state) {
    (void)state;
    const double rate = MATHS_TAU * 8;
    for (int has_most = 0; has_most < 2; has_most++) {
        Lab lab = lab_open(1, 0);
        BodyId plunger = lab_add_box(&lab, block_at(0, 0), 30, 20);
        JointDef def = joint_at(JOINT_SLIDER, WORLD, plunger, (Vec2){0, 0});
        def.hertz = 8;
        def.damping = 0;
        def.has_motor = true;
        def.motor_speed = 100;
        if (has_most) def.motor_most = 600 * rate * rate * 30;
        JointId slider = lab_add_joint(&lab, def);
        lab_run(&lab, 60);
        assert_near(joint_travel(lab.world, slider), has_most ? 30 : 100, 100 / rate);
        lab_close(&lab);
    }
}

static void no_motor_drives_a_bar_through_the_floor(void **state) {
    (void)state;
    for (int height = 20; height <= 140; height += 30) {
        Lab lab = lab_open(1, 900);
        lab_floor(&lab);
        BodyId bar = lab_add_box(&lab, block_at(0, -height), 300, 20);
        JointDef def = joint_at(JOINT_HINGE, WORLD, bar, (Vec2){0, -height});
        def.has_motor = true;
        def.motor_speed = 2.5;
        JointId hinge = lab_add_joint(&lab, def);
        lab_run(&lab, 300);
        assert_below(joint_angle(lab.world, hinge), MATHS_PI / 2);
        assert_below(lab_joint_gap(&lab, hinge), 5);
        assert_below(lab_deepest(&lab), 1);
        lab_close(&lab);
    }
}

static void a_limit_struck_at_speed_holds(void **state) {
    (void)state;
    for (int spin = 2; spin <= 64; spin *= 2) {
        Lab lab = lab_open(1, 900);
        JointDef def = weight_on_an_arm(&lab, JOINT_HINGE);
        def.has_limits = true;
        def.low = -0.3;
        def.high = 0.77;
        JointId hinge = lab_add_joint(&lab, def);
        body_set_velocity(lab.world, def.b.body, (Vec2){0, 200 * spin});
        body_set_number(lab.world, def.b.body, BODY_SPIN, spin);
        for (int tick = 0; tick < 90; tick++) {
            lab_run(&lab, 1);
            assert_true(joint_angle(lab.world, hinge) < 0.77 + 2 * DEGREE);
        }
        assert_near(joint_angle(lab.world, hinge), 0.77, 0.1 * DEGREE);
        lab_close(&lab);
    }
}

static void every_joint_breaks_once_past_its_strength(void **state) {
    (void)state;
    for (JointType type = JOINT_SPRING; type <= JOINT_WELD; type++) {
        Lab lab = lab_open(1, 900);
        BodyId weight = lab_add_box(&lab, block_at(0, 100), 20, 20);
        JointDef def = joint_at(type, WORLD, weight, (Vec2){0, 100});
        if (joint_holds_a_distance(type)) def.a.point.y = 0;
        def.b.anchored = type != JOINT_ROD;
        def.damping = 1;
        JointId joint = lab_add_joint(&lab, def);
        lab_run(&lab, 60);
        def = joint_read(lab.world, joint);
        def.strength = 1.1 * 400 * 900;
        joint_write(lab.world, joint, &def);
        lab_run(&lab, 60);
        assert_true(joint_alive(lab.world, joint));
        assert_near(joint_load(lab.world, joint), 400 * 900, 0.02 * 400 * 900);

        int breaks = 0;
        body_set_number(lab.world, weight, BODY_MASS, 480);
        for (int tick = 0; tick < 60; tick++) {
            lab_run(&lab, 1);
            for (BrokenJoint broken; joint_next_broken(lab.world, &broken);)
                breaks += broken.id.index == joint.index;
        }
        assert_int_equal(breaks, 1);
        assert_false(joint_alive(lab.world, joint));
        assert_true(lab_get(&lab, weight, BODY_VY) > 500);
        lab_close(&lab);
    }
}

static void a_slider_keeps_its_line_and_its_spring_its_period(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyDef body = block_at(30, 40);
    body.velocity.x = 200;
    BodyId block = lab_add_box(&lab, body, 40, 10);
    JointDef def = joint_at(JOINT_SLIDER, WORLD, block, (Vec2){0, 0});
    def.hertz = 2;
    def.damping = 0;
    JointId slider = lab_add_joint(&lab, def);
    for (int tick = 1; tick <= 120; tick++) {
        lab_run(&lab, 1);
        double rate = MATHS_TAU * 2;
        double phase = rate * tick * TICK;
        assert_near(joint_travel(lab.world, slider), 200 / rate * sin(phase), 0.16);
        assert_near(lab_get(&lab, block, BODY_Y), 40, 0.05);
        assert_below(lab_get(&lab, block, BODY_ANGLE), 0.002);
    }
    lab_close(&lab);
}

static void joined_bodies_in_flight_keep_their_momentum(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 28) {
        Lab lab = lab_open(seed, 0);
        BodyId bodies[2];
        for (int i = 0; i < 2; i++) {
            BodyDef def = block_at(i * 90, 0);
            def.velocity.y = lab_random(&lab, -200, 200);
            def.spin = lab_random(&lab, -5, 5);
            bodies[i] = lab_add_box(&lab, def, 60, lab_random(&lab, 10, 50));
        }
        JointDef def = joint_at((JointType)(seed % 7), bodies[0], bodies[1], (Vec2){30, 10});
        if (joint_holds_a_distance(def.type)) def.b.point.x = 70;
        def.hertz = def.type == JOINT_WELD ? 0 : 2;
        lab_add_joint(&lab, def);

        Vec2 momentum = lab_momentum(&lab);
        double angular = lab_angular_momentum(&lab);
        double energy = lab_energy(&lab);
        lab_run(&lab, 300);
        assert_below(vec2_distance(lab_momentum(&lab), momentum), 1e-4 * 200 * 2000);
        assert_near(lab_angular_momentum(&lab), angular, 0.01 * 200 * 2000 * 45);
        assert_true(lab_energy(&lab) < energy);
        lab_close(&lab);
    }
}

// Five bodies with small inertias on long arms, which is the worst that a chain can be. A soft lock
// may give back some of what it has taken, but the whole never has more energy than it began with.
static void no_chain_of_joints_gains_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 280) {
        Lab lab = lab_open(seed, 900);
        lab_bounds(&lab, 1500, 1000);
        BodyId last = WORLD;
        for (int i = 0; i < 5; i++) {
            double radius = lab_random(&lab, 8, 30);
            BodyDef def = ball_at(200 + i * 130, lab_random(&lab, 400, 500), radius);
            def.spin = lab_random(&lab, -10, 10);
            def.velocity.y = lab_random(&lab, -300, 300);
            def.velocity.x = lab_random(&lab, -300, 300);
            BodyId body =
                i % 2 ? lab_add(&lab, def) : lab_add_box(&lab, def, lab_random(&lab, 10, 90), 12);
            Vec2 point = {def.position.x - lab_random(&lab, 0, 130), def.position.y};
            JointDef joint = joint_at((JointType)(seed % 7), last, body, point);
            if (joint_holds_a_distance(joint.type)) joint.b.point.x += 3;
            joint.has_limits = seed % 2 && joint.type >= JOINT_HINGE && joint.type != JOINT_WELD;
            joint.high = joint.type == JOINT_HINGE ? 0.5 : 30;
            joint.low = -joint.high;
            if (joint.type == JOINT_SPRING) joint.damping = 0.5;
            if (i > 0) lab_add_joint(&lab, joint);
            last = body;
        }

        double energy = lab_energy(&lab);
        for (int tick = 0; tick < 240; tick++) {
            lab_run(&lab, 1);
            assert_true(lab_energy(&lab) < energy + 0.02 * fabs(energy));
        }
        lab_close(&lab);
    }
}

static void a_car_that_is_dropped_drives_on(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 8) {
        Lab lab = lab_open(seed, 900);
        lab_floor(&lab);
        double lift = 356 + lab_random(&lab, 0, 12);
        BodyId chassis = lab_add_box(&lab, block_at(0, -lift), 130, 28);
        JointId axles[2];
        for (int i = 0; i < 2; i++) {
            BodyDef tyre = ball_at(i ? 45 : -45, 34 - lift, 22);
            tyre.friction = 1.5;
            tyre.bounce = seed % 2 ? 0 : 0.5;
            JointDef def = joint_at(JOINT_WHEEL, chassis, lab_add(&lab, tyre), tyre.position);
            def.hertz = 3;
            def.has_limits = true;
            def.low = -14;
            def.high = 14;
            def.motor_speed = 25;
            def.motor_most = 3e7;
            axles[i] = lab_add_joint(&lab, def);
        }

        for (int tick = 0; tick < 480; tick++) {
            for (int i = 0; i < 2; i++) {
                JointDef def = joint_read(lab.world, axles[i]);
                def.has_motor = tick > 120;
                joint_write(lab.world, axles[i], &def);
                assert_below(joint_travel(lab.world, axles[i]), 14 + 0.5);
            }
            lab_run(&lab, 1);
        }
        assert_near(lab_get(&lab, chassis, BODY_VX), 25 * 22, 0.01 * 25 * 22);
        assert_below(lab_get(&lab, chassis, BODY_ANGLE), 0.05);
        lab_close(&lab);
    }
}

static BodyId add_limb(Lab *lab, BodyId parent, Vec2 from, Vec2 to, double radius) {
    Vec2 middle = vec2_lerp(from, to, 0.5);
    BodyDef def = ball_at(middle.x, middle.y, 10);
    def.angle = atan2(to.y - from.y, to.x - from.x);
    def.velocity = (Vec2){350 + lab_random(lab, -100, 100), lab_random(lab, -300, 0)};
    BodyId limb = lab_add_capsule(lab, def, vec2_distance(from, to), radius);
    JointDef hinge = joint_at(JOINT_HINGE, parent, limb, from);
    hinge.has_limits = true;
    hinge.low = -1;
    hinge.high = 1;

    // Without friction, a forearm that comes to hang free would rightly swing for ever.
    hinge.has_motor = true;
    hinge.motor_most = 2e4;
    if (parent.generation) lab_add_joint(lab, hinge);
    return limb;
}

static void a_ragdoll_thrown_downstairs_holds_together_and_sleeps(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 900);
        for (int stair = 0; stair < 20; stair++)
            lab_box(&lab, -200, 120 + stair * 30, 240 + stair * 36, 30);
        lab_box(&lab, -200, 720, 5000, 30);
        BodyId trunk = add_limb(&lab, WORLD, (Vec2){0, 0}, (Vec2){0, 44}, 11);
        add_limb(&lab, trunk, (Vec2){0, -16}, (Vec2){0, -22}, 10);
        for (int side = -1; side <= 1; side += 2) {
            BodyId arm = add_limb(&lab, trunk, (Vec2){side * 16, 0}, (Vec2){side * 40, 4}, 4);
            add_limb(&lab, arm, (Vec2){side * 40, 4}, (Vec2){side * 64, 8}, 3.5);
            BodyId leg = add_limb(&lab, trunk, (Vec2){side * 7, 50}, (Vec2){side * 9, 80}, 5);
            add_limb(&lab, leg, (Vec2){side * 9, 80}, (Vec2){side * 10, 110}, 4);
        }
        lab_run(&lab, 900);
        assert_true(lab_all_asleep(&lab));
        for (uint32_t i = 0; i < joint_index_limit(lab.world); i++)
            assert_below(lab_joint_gap(&lab, joint_at_index(lab.world, i)), 0.1);
        lab_close(&lab);
    }
}

// As a_ball_strikes_a_free_bar, but the bar's inertia is that about its hinge.
static void a_ball_bounces_off_a_hinged_bar(void **state) {
    (void)state;
    for (int arm = 40; arm <= 190; arm += 50) {
        Lab lab = lab_open(1, 0);
        BodyId bar = lab_add_box(&lab, elastic_ball_at(100, 0, 1), 200, 10);
        lab_add_joint(&lab, joint_at(JOINT_HINGE, WORLD, bar, (Vec2){0, 0}));
        BodyDef def = elastic_ball_at(arm, -103 - arm / 40.0, 10);
        def.velocity.y = 400;
        BodyId ball = lab_add(&lab, def);
        lab_run(&lab, 18);

        double ball_mass = MATHS_PI * 100, inertia = 2000 * ((200.0 * 200 + 100) / 12 + 100 * 100);
        double impulse = 2 * 400 / (1 / ball_mass + arm * arm / inertia);
        assert_near(lab_get(&lab, ball, BODY_VY), 400 - impulse / ball_mass, 4);
        assert_near(lab_get(&lab, bar, BODY_SPIN), impulse * arm / inertia,
                    0.01 * impulse * arm / inertia);
        lab_close(&lab);
    }
}

static void a_plank_hangs_from_the_point_by_which_it_is_dragged(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyId plank = lab_add_box(&lab, block_at(0, 0), 200, 20);
    body_drag(lab.world, plank, (Vec2){0, 0});
    body_hold(lab.world, (Vec2){-90, 0});
    body_drag(lab.world, plank, (Vec2){300, -100});
    lab_run(&lab, 600);
    assert_below(vec2_distance(body_position(lab.world, plank), (Vec2){210, -10}), 1);
    assert_near(sin(lab_get(&lab, plank, BODY_ANGLE)), 1, 1e-3);
    lab_close(&lab);
}

// Each joint's size is 40 px, from centre to centre, and it may be open by 1.5% of that.
static void assert_links_are_closed(const Lab *lab) {
    for (uint32_t i = 0; i < joint_index_limit(lab->world); i++)
        assert_below(lab_joint_gap(lab, joint_at_index(lab->world, i)), 0.015 * 40 + 0.01);
}

// Along x from the origin. Returns the last.
static BodyId add_links(Lab *lab, int count, bool is_hung) {
    BodyId last = WORLD;
    for (int i = 0; i < count; i++) {
        BodyId link = lab_add_box(lab, block_at(20 + 40 * i, 0), 36, 8);
        if (i > 0 || is_hung)
            lab_add_joint(lab, joint_at(JOINT_HINGE, last, link, (Vec2){40 * i, 0}));
        last = link;
    }
    return last;
}

static void a_chain_of_planks_keeps_its_length_under_a_heavy_weight(void **state) {
    (void)state;
    for (int ratio = 10; ratio <= 10000; ratio *= 10) {
        Lab lab = lab_open(1, 900);
        double mass = 36 * 8 * ratio;
        body_set_number(lab.world, add_links(&lab, 15, true), BODY_MASS, mass);
        double energy = lab_energy(&lab);
        for (int tick = 0; tick < 600; tick++) {
            lab_run(&lab, 1);
            assert_links_are_closed(&lab);
            assert_true(lab_energy(&lab) < energy + 0.02 * mass * 900 * 600);
        }
        lab_close(&lab);
    }
}

// The ball first bounces off a wall, so that the solver cannot see it coming.
static void a_ricochet_opens_no_joint(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        add_links(&lab, 6, false);
        lab_segment(&lab, (Vec2){-100, -60}, (Vec2){400, -60});
        BodyDef def = elastic_ball_at(lab_random(&lab, 0, 240), -30, 10);
        def.velocity.y = -lab_random(&lab, 6000, 12000);
        lab_add(&lab, def);
        for (int tick = 0; tick < 20; tick++) {
            lab_run(&lab, 1);
            assert_links_are_closed(&lab);
        }
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hinged_bar_swings_with_a_pendulums_period_and_keeps_its_energy),
        cmocka_unit_test(a_balance_weighs_500_circles_against_a_box),
        cmocka_unit_test(a_motor_stalls_at_its_torque),
        cmocka_unit_test(a_motor_without_a_most_keeps_its_speed_under_load),
        cmocka_unit_test(only_a_motor_with_a_most_stalls_against_its_spring),
        cmocka_unit_test(no_motor_drives_a_bar_through_the_floor),
        cmocka_unit_test(a_limit_struck_at_speed_holds),
        cmocka_unit_test(every_joint_breaks_once_past_its_strength),
        cmocka_unit_test(a_slider_keeps_its_line_and_its_spring_its_period),
        cmocka_unit_test(joined_bodies_in_flight_keep_their_momentum),
        cmocka_unit_test(no_chain_of_joints_gains_energy),
        cmocka_unit_test(a_car_that_is_dropped_drives_on),
        cmocka_unit_test(a_ragdoll_thrown_downstairs_holds_together_and_sleeps),
        cmocka_unit_test(a_ball_bounces_off_a_hinged_bar),
        cmocka_unit_test(a_plank_hangs_from_the_point_by_which_it_is_dragged),
        cmocka_unit_test(a_chain_of_planks_keeps_its_length_under_a_heavy_weight),
        cmocka_unit_test(a_ricochet_opens_no_joint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
