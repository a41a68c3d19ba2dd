// The energy audit: what it stops, and what it must leave alone.
#include "rigid_lab.h"

static const BodyId WORLD;

static BodyDef damped(BodyDef def) {
    def.damping = def.spin_damping = 2;
    return def;
}

// Its tips are separate pieces, of which the solver has one while the other bounces.
static void a_slippery_star_stops_rocking(void **state) {
    (void)state;
    Vec2 points[6];
    for (int i = 0; i < 6; i++)
        points[i] = vec2_scale(maths_direction(MATHS_TAU * i / 6), i % 2 ? 16 : 40);

    FOR_EACH_SEED(seed, 40) {
        Lab lab = lab_open(seed, 1750);
        lab_floor(&lab);
        BodyDef def = damped(block_at(0, -lab_random(&lab, 45, 100)));
        def.angle = lab_random(&lab, 0, MATHS_TAU);
        def.friction = 0;
        def.bounce = 0.75;
        lab_add_polygon(&lab, def, points, 6);

        lab_run(&lab, 480);
        assert_true(lab_all_asleep(&lab));
        lab_close(&lab);
    }
}

static void shapes_in_a_pocket_that_is_too_small_fall_asleep(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, 900);
        lab_bounds(&lab, 100, 70);
        BodyId last = WORLD;
        for (int i = 0; i < 8; i++) {
            Vec2 place = {20 + 20 * (i % 4), i < 4 ? 20 : 50};
            BodyDef def = damped(ball_at(place.x, place.y, lab_random(&lab, 16, 20)));
            BodyId body = i < 4 ? lab_add_box(&lab, def, 20, 36) : lab_add(&lab, def);
            if (i > 0 && i < 4)
                lab_add_joint(&lab, joint_at(JOINT_HINGE, last, body, (Vec2){place.x - 10, 20}));
            last = body;
        }

        lab_run(&lab, 600);
        assert_true(lab_all_asleep(&lab));
        lab_close(&lab);
    }
}

// It never gets to its speed, so the spin is its torque times the time over the inertia.
static void a_motor_does_its_work(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyId bar = lab_add_box(&lab, block_at(0, 0), 100, 10);
    JointDef def = joint_at(JOINT_HINGE, WORLD, bar, (Vec2){0, 0});
    def.has_motor = true;
    def.motor_speed = 1000;
    def.motor_most = 10 * body_inertia(lab.world, bar);
    lab_add_joint(&lab, def);

    lab_run(&lab, 300);
    assert_near(lab_get(&lab, bar, BODY_SPIN), 50, 0.05);
    lab_close(&lab);
}

// In the frame of a floor that gains speed, the box stays where it is.
static void a_moving_wall_does_its_work(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    WallId floor = lab_floor(&lab);
    double start = wall_read(lab.world, floor).position.x;
    BodyId box = lab_add_box(&lab, block_at(0, -10), 20, 20);
    for (int tick = 0; tick < 300; tick++) {
        WallDef def = wall_read(lab.world, floor);
        def.velocity.x = maths_exp(tick * TICK);
        if (tick % 2 == 0) wall_write(lab.world, floor, &def);
        lab_run(&lab, 1);
    }
    WallDef last = wall_read(lab.world, floor);
    assert_near(lab_get(&lab, box, BODY_VX), last.velocity.x, 0.001 * last.velocity.x);
    assert_near(lab_get(&lab, box, BODY_X), last.position.x - start, 0.5);
    lab_close(&lab);
}

// It is tied to a corner, so that the box tumbles and the spring meets it in every pose.
static void an_undamped_spring_on_a_shape_keeps_its_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, 0);
        BodyDef def = block_at(0, 100);
        def.velocity.y = lab_random(&lab, 100, 300);
        BodyId box = lab_add_box(&lab, def, 40, 20);
        JointDef spring = joint_at(JOINT_SPRING, WORLD, box, (Vec2){20, 90});
        spring.a.point = (Vec2){0, 0};
        spring.hertz = 1;
        spring.damping = 0;
        JointId joint = lab_add_joint(&lab, spring);

        double length = lab_joint_gap(&lab, joint);
        double stiffness = lab_get(&lab, box, BODY_MASS) * MATHS_TAU * MATHS_TAU;
        double energy = lab_energy(&lab);
        for (int tick = 0; tick < 600; tick++) {
            lab_run(&lab, 1);
            double stretch = lab_joint_gap(&lab, joint) - length;
            assert_near(lab_energy(&lab) + stiffness * stretch * stretch / 2, energy,
                        0.03 * energy);
        }
        lab_close(&lab);
    }
}

// The gap is too narrow for it, and it has neither bounce nor friction.
static void a_ball_between_a_wall_and_a_peg_comes_to_rest(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 60) {
        Lab lab = lab_open(seed, 900);
        lab_segment(&lab, (Vec2){0, -1000}, (Vec2){0, 1000});
        Vec2 offset = vec2_scale(maths_direction(lab_random(&lab, 15, 50) * DEGREE), 20);
        BodyDef def = block_at(10 + offset.x, offset.y);
        def.friction = 0;
        def.flags |= BODY_FIXED;
        lab_add(&lab, def);

        def.position = (Vec2){10, -lab_random(&lab, 1, 40)};
        def.flags &= ~BODY_FIXED;
        BodyId ball = lab_add(&lab, def);
        Failure failure;
        for (int step = 0; step < 240 * 10; step++)
            assert_true(physics_step(lab.world, 1.0 / 240, &failure));
        assert_true(body_asleep(lab.world, ball));
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slippery_star_stops_rocking),
        cmocka_unit_test(shapes_in_a_pocket_that_is_too_small_fall_asleep),
        cmocka_unit_test(a_ball_between_a_wall_and_a_peg_comes_to_rest),
        cmocka_unit_test(a_motor_does_its_work),
        cmocka_unit_test(a_moving_wall_does_its_work),
        cmocka_unit_test(an_undamped_spring_on_a_shape_keeps_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
