// Steps that are shorter than a tick, or take no time, change only how fast things happen.
#include "rigid_lab.h"

static const BodyId WORLD;

static Lab open_with_a_tick(uint64_t seed, double gravity) {
    Lab lab = lab_open(seed, gravity);
    WorldSettings settings = physics_settings(lab.world);
    settings.tick = TICK;
    settings.sleep = false;
    physics_set_settings(lab.world, &settings);
    return lab;
}

static void step_at(const Lab *lab, double scale) {
    Failure failure;
    assert_true(physics_step(lab->world, scale * TICK, &failure));
}

static void a_hanging_chain_bears_its_weight_however_fast_time_goes(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 12) {
        Lab lab = open_with_a_tick(seed, 900);
        int links = (int)lab_random(&lab, 4, 24);
        BodyId last = WORLD;
        JointId top = {0};
        for (int i = 0; i < links; i++) {
            BodyId link = lab_add_box(&lab, block_at(0, 15 + 30 * i), 8, 30);
            JointId joint =
                lab_add_joint(&lab, joint_at(JOINT_HINGE, last, link, (Vec2){0, 30 * i}));
            if (i == 0) top = joint;
            last = link;
        }
        lab_run(&lab, 240);

        double weight = 900 * links * lab_get(&lab, last, BODY_MASS);
        double scale = lab_magnitude(&lab, 0.01, 0.5);
        for (int tick = 0; tick < 120; tick++) {
            step_at(&lab, tick < 60 ? scale : 1);
            assert_near(joint_load(lab.world, top), weight, 0.1 * weight);
        }
        lab_close(&lab);
    }
}

// A joint that stops an impulse within a tick bears that impulse over the tick's length.
static void a_blow_loads_a_joint_as_it_would_at_full_speed(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 12) {
        Lab lab = open_with_a_tick(seed, 0);
        BodyId box = lab_add_box(&lab, block_at(0, 20), 10, 40);
        JointId hinge = lab_add_joint(&lab, joint_at(JOINT_HINGE, WORLD, box, (Vec2){0, 0}));
        double scale = lab_magnitude(&lab, 0.01, 1), peak = 0;
        body_apply_impulse(lab.world, box, (Vec2){0, 6000});
        for (int tick = 0; tick < 100; tick++) {
            step_at(&lab, scale);
            peak = fmax(peak, joint_load(lab.world, hinge));
        }
        assert_near(peak, 6000 / TICK, 0.15 * 6000 / TICK);
        lab_close(&lab);
    }
}

static void a_force_acts_once_after_a_pause(void **state) {
    (void)state;
    for (int is_repeated = 0; is_repeated < 2; is_repeated++) {
        Lab lab = open_with_a_tick(1, 0);
        BodyId ball = lab_add(&lab, ball_at(0, 0, 10));
        Vec2 force = {600 * lab_get(&lab, ball, BODY_MASS), 0};
        for (int tick = 0; tick <= 12; tick++) {
            for (int half = 0; half < 2 && (is_repeated || tick == 0); half++)
                assert_true(body_apply_force(lab.world, ball, vec2_scale(force, 0.5)));
            step_at(&lab, tick == 12);
        }
        assert_near(lab_get(&lab, ball, BODY_VX), 600 * TICK, 1e-9);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_chain_bears_its_weight_however_fast_time_goes),
        cmocka_unit_test(a_blow_loads_a_joint_as_it_would_at_full_speed),
        cmocka_unit_test(a_force_acts_once_after_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
