// Shapes that are joined to each other: they make no energy, and bear what they should.
#include "rigid_lab.h"

static const BodyId WORLD;

// Returns the energy that it has above hanging straight down.
static double add_double_pendulum(Lab *lab, JointType type, double length, double angle,
                                  double outer_mass) {
    Vec2 along = vec2_scale(maths_direction(angle), length);
    BodyId last = WORLD;
    for (int i = 0; i < 2; i++) {
        BodyDef def = block_at(along.x * (i + 0.5), along.y * (i + 0.5));
        def.angle = angle;
        def.mass = i ? outer_mass : 1;
        BodyId plank = lab_add_box(lab, def, length, length / 10);
        JointDef joint = joint_at(type, last, plank, vec2_scale(along, i));
        joint.has_limits = type == JOINT_WHEEL; // with no travel, it is a hinge
        joint.low = joint.high = 0;
        lab_add_joint(lab, joint);
        last = plank;
    }
    return 900 * (length - along.y) * (0.5 + 1.5 * outer_mass);
}

static void a_double_pendulum_gains_no_energy_and_a_long_one_keeps_it(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 24) {
        Lab lab = lab_open(seed, 900);
        double length = seed % 2 ? lab_random(&lab, 30, 100) : lab_random(&lab, 100, 200);
        double outer_mass = seed % 2 ? lab_magnitude(&lab, 0.1, 10) : 1;
        JointType type = seed % 4 == 3 ? JOINT_WHEEL : JOINT_HINGE;
        double swing =
            add_double_pendulum(&lab, type, length, lab_random(&lab, -1.5, 0.5), outer_mass);

        double first = lab_energy(&lab);
        for (int second = 0; second < 60; second++) {
            lab_run(&lab, 60);
            assert_true(lab_energy(&lab) - first < 0.01 * swing);
        }
        if (length >= 100) assert_near(lab_energy(&lab), first, 0.05 * swing);
        lab_close(&lab);
    }
}

static void elastic_bounces_give_joined_boxes_no_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 12) {
        Lab lab = lab_open(seed, 0);
        lab_bounds(&lab, 600, 600);
        BodyDef def = elastic_ball_at(270, 300, 1);
        def.velocity = vec2_scale(maths_direction(lab_random(&lab, 0, MATHS_TAU)), 360);
        def.angle = lab_random(&lab, -0.3, 0.3);
        BodyId left = lab_add_box(&lab, def, 60, 20);
        def.position.x += 60;
        BodyId right = lab_add_box(&lab, def, 60, 20);
        JointType type = seed % 2 ? JOINT_WELD : JOINT_HINGE;
        lab_add_joint(&lab, joint_at(type, left, right, (Vec2){300, 300}));

        for (int tick = 0; tick < 1800; tick++) {
            double before = lab_energy(&lab);
            lab_run(&lab, 1);
            assert_below(lab_energy(&lab), 1.01 * before);
        }
        lab_close(&lab);
    }
}

static double drop_of_a_welded_beam(int boxes) {
    Lab lab = lab_open(1, 900);
    BodyId last = WORLD;
    for (int i = 0; i < boxes; i++) {
        BodyId box = lab_add_box(&lab, block_at(20 + 40 * i, 0), 40, 20);
        lab_add_joint(&lab, joint_at(JOINT_WELD, last, box, (Vec2){40 * i, 0}));
        last = box;
    }
    lab_run(&lab, 900);
    double drop = lab_get(&lab, last, BODY_Y);
    lab_close(&lab);
    return drop;
}

// The tip of an elastic cantilever drops as the fourth power of its length. One that crept would
// drop many times further.
static void a_welded_beam_bends_and_does_not_creep(void **state) {
    (void)state;
    double short_drop = drop_of_a_welded_beam(6);
    assert_below(short_drop, 0.05 * 6 * 40); // that law is for small deflections
    for (int boxes = 8; boxes <= 12; boxes++) {
        double ratio = boxes / 6.0;
        assert_below(drop_of_a_welded_beam(boxes), 1.5 * short_drop * pow(ratio, 4));
    }
}

// The scene moves the last link away, which is a jump.
static void a_chain_that_is_pulled_apart_closes_with_no_speed(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        BodyId last = lab_add_box(&lab, block_at(0, 0), 40, 10);
        JointId joint = {0};
        for (int i = 1; i < 5; i++) {
            BodyId link = lab_add_box(&lab, block_at(40 * i, 0), 40, 10);
            JointType type = seed % 2 ? JOINT_HINGE : JOINT_WELD;
            joint = lab_add_joint(&lab, joint_at(type, last, link, (Vec2){40 * i - 20, 0}));
            last = link;
        }
        lab_run(&lab, 5);

        body_set_number(lab.world, last, BODY_X, lab_random(&lab, 200, 600));
        body_set_number(lab.world, last, BODY_Y, lab_random(&lab, -300, 300));
        lab_run(&lab, 5);
        assert_below(lab_joint_gap(&lab, joint), 0.1);
        assert_below(lab_top_speed(&lab), 5);
        lab_close(&lab);
    }
}

// Their centre of mass stays where the scene has put it, whatever the light one stood on.
static void a_light_box_that_is_teleported_is_pulled_back_by_a_heavy_one(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyDef def = block_at(0, 20);
    def.flags |= BODY_FIXED;
    lab_add_box(&lab, def, 1000, 40);
    BodyId boxes[2];
    for (int i = 0; i < 2; i++) {
        def = block_at(40 * i, -20);
        def.mass = i ? 1000 : 10;
        boxes[i] = lab_add_box(&lab, def, 40, 40);
    }
    lab_add_joint(&lab, joint_at(JOINT_HINGE, boxes[0], boxes[1], (Vec2){20, -20}));
    lab_run(&lab, 20);

    body_set_number(lab.world, boxes[0], BODY_Y, -320);
    lab_run(&lab, 1);
    assert_near(lab_get(&lab, boxes[1], BODY_Y), -20 - 300 * 10 / 1010.0, 0.5);
    lab_close(&lab);
}

// The first to strike opens the joint, and closing that must not take it through.
static void joined_boxes_do_not_pass_through_a_thin_fixed_one(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        BodyDef def = block_at(0, 0);
        def.flags |= BODY_FIXED;
        lab_add_box(&lab, def, 8, 40000);

        def = block_at(lab_random(&lab, -340, -200), 0);
        def.bounce = 0.5;
        def.velocity.x = 10000;
        BodyId first = lab_add_box(&lab, def, 8, 8);
        def.position = vec2_add_scaled(def.position, maths_direction(lab_random(&lab, 0, 7)), 60);
        BodyId second = lab_add_box(&lab, def, 8, 8);
        JointType type = seed % 2 ? JOINT_HINGE : JOINT_WELD;
        lab_add_joint(&lab, joint_at(type, first, second, def.position));

        lab_run(&lab, 60);
        assert_true(lab_get(&lab, first, BODY_X) < 0 && lab_get(&lab, second, BODY_X) < 0);
        lab_close(&lab);
    }
}

// They are drawn straight, and that is no load: it is the boxes' weight that they bear.
static void ropes_that_are_too_short_do_not_break_each_other(void **state) {
    (void)state;
    enum { BOXES = 10 };
    for (int length = 35; length < 40; length++) {
        Lab lab = lab_open(1, 900);
        JointEnd last = {.point = {0, 0}};
        JointId ropes[BOXES + 1];
        double weight = 0;
        for (int i = 0; i <= BOXES; i++) {
            JointEnd end = {.point = {40 * (i + 1), 0}};
            if (i < BOXES) end.body = lab_add_box(&lab, block_at(end.point.x, 0), 20, 20);
            if (i < BOXES) weight += 900 * lab_get(&lab, end.body, BODY_MASS);
            ropes[i] = lab_join(&lab, JOINT_ROPE, last, end);
            JointDef def = joint_read(lab.world, ropes[i]);
            def.length = length;
            joint_write(lab.world, ropes[i], &def);
            last = end;
        }

        for (int tick = 0; tick < 300; tick++) {
            lab_run(&lab, 1);
            for (int i = 0; i <= BOXES; i++)
                assert_below(joint_load(lab.world, ropes[i]), 20 * weight);
        }
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_double_pendulum_gains_no_energy_and_a_long_one_keeps_it),
        cmocka_unit_test(elastic_bounces_give_joined_boxes_no_energy),
        cmocka_unit_test(a_welded_beam_bends_and_does_not_creep),
        cmocka_unit_test(a_chain_that_is_pulled_apart_closes_with_no_speed),
        cmocka_unit_test(a_light_box_that_is_teleported_is_pulled_back_by_a_heavy_one),
        cmocka_unit_test(joined_boxes_do_not_pass_through_a_thin_fixed_one),
        cmocka_unit_test(ropes_that_are_too_short_do_not_break_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
