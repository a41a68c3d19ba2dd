#include "lab.h"

// The mean time between upward crossings of `level`.
static double period_of(Lab *lab, BodyId body, BodyNumber field, double level, int ticks) {
    double first = 0, last = 0;
    int crossings = 0;
    for (int tick = 0; tick < ticks; tick++) {
        double before = lab_get(lab, body, field) - level;
        lab_run(lab, 1);
        double after = lab_get(lab, body, field) - level;
        if (before >= 0 || after < 0) continue;
        last = (tick + before / (before - after)) * TICK;
        if (crossings++ == 0) first = last;
    }
    assert_true(crossings > 2);
    return (last - first) / (crossings - 1);
}

static double most_stretch(const Lab *lab) {
    double most = 0;
    for (uint32_t index = 0; index < joint_index_limit(lab->world); index++) {
        JointDef def = joint_read(lab->world, joint_at_index(lab->world, index));
        most = fmax(most, vec2_distance(def.a.point, def.b.point) / def.length - 1);
    }
    return most;
}

static void a_pendulum_keeps_time_and_keeps_swinging(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 900);
        double length = lab_random(&lab, 50, 500);
        BodyId bob = lab_add(&lab, ball_at(length * maths_sin(0.05), length * maths_cos(0.05), 10));
        lab_join(&lab, seed % 2 ? JOINT_ROD : JOINT_ROPE, (JointEnd){bob}, (JointEnd){0});
        double lowest = -lab_get(&lab, bob, BODY_MASS) * 900 * length,
               swing = lab_energy(&lab) - lowest;
        assert_near(period_of(&lab, bob, BODY_X, 0, 1200) / (MATHS_TAU * sqrt(length / 900)), 1,
                    0.01);
        assert_near((lab_energy(&lab) - lowest) / swing, 1, 0.03);
        lab_close(&lab);
    }
}

static void a_spring_keeps_its_frequency_and_its_energy(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 10) {
        Lab lab = lab_open(seed, 0);
        BodyId body = lab_add(&lab, ball_at(120, 0, lab_random(&lab, 2, 40)));
        JointDef def = joint_defaults(JOINT_SPRING);
        def.a.body = body;
        if (seed % 2) def.b.body = lab_add(&lab, ball_at(0, 0, lab_random(&lab, 2, 40)));
        def.length = 100;
        def.hertz = seed < 3 ? 2 : lab_random(&lab, 0.5, 8);
        def.damping = 0;
        JointId spring = joint_create(lab.world, &def);
        assert_near(period_of(&lab, body, BODY_VX, 0, 600) * def.hertz, 1, 0.01);
        double most = 0;
        for (int tick = 0; tick < 240; tick++) {
            lab_run(&lab, 1);
            JointDef now = joint_read(lab.world, spring);
            most = fmax(most, vec2_distance(now.a.point, now.b.point));
        }
        assert_near(most, 120, 0.4);
        lab_close(&lab);
    }
}

static BodyDef bead_at(double x, double y, double mass) {
    BodyDef def = ball_at(x, y, 2);
    def.mass = mass;
    def.flags = 0;
    return def;
}

// Runs a structure that starts at rest, and returns the most that it stretches.
static double run_without_gaining_energy(Lab *lab, int ticks) {
    double energy = lab_energy(lab), weight = 0, most = 0;
    FOR_EACH_BODY(body, lab) weight += 900 * lab_get(lab, body, BODY_MASS);
    for (int tick = 0; tick < ticks; tick++) {
        lab_run(lab, 1);
        assert_true((lab_energy(lab) - energy) / weight < 1);
        most = fmax(most, most_stretch(lab));
    }
    return most;
}

static void a_chain_holds_a_weight_a_thousand_times_a_links(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 900);
        JointEnd last = {0};
        for (int i = 1; i <= 20; i++) {
            JointEnd next = {
                lab_add(&lab, bead_at(20 * i, 0, i < 20 ? 1 : (seed < 3 ? 100 : 1000)))};
            lab_join(&lab, seed % 2 ? JOINT_ROD : JOINT_ROPE, last, next);
            last = next;
        }
        assert_below(run_without_gaining_energy(&lab, 400), 0.02);
        lab_close(&lab);
    }
}

static void a_taut_bridge_stays_calm(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 8) {
        Lab lab = lab_open(seed, 900);
        int links = (int)lab_random(&lab, 10, 60);
        JointDef def = joint_defaults(seed % 2 ? JOINT_ROD : JOINT_ROPE);
        def.length = 800.0 / links * (seed < 3 ? 1 : lab_random(&lab, 1, 1.1));
        for (int i = 1; i <= links; i++) {
            def.a = def.b;
            def.b = (JointEnd){.point = {800, 0}};
            if (i < links)
                def.b.body = lab_add(&lab, bead_at(800.0 * i / links, 0, i == links / 2 ? 50 : 1));
            joint_create(lab.world, &def);
        }
        assert_below(run_without_gaining_energy(&lab, 300), 0.03);
        lab_close(&lab);
    }
}

static void a_net_hangs_by_its_corners(void **state) {
    (void)state;
    enum { SIDE = 10 };
    for (JointType type = JOINT_ROD; type <= JOINT_ROPE; type++) {
        Lab lab = lab_open(1, 900);
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t row = i / SIDE;
            BodyDef def = bead_at(20.0 * (i % SIDE), 20.0 * row, 1);
            if (i == 0 || i == SIDE - 1) def.flags |= BODY_FIXED;
            JointEnd knot = {lab_add(&lab, def)};
            if (i % SIDE) lab_join(&lab, type, knot, (JointEnd){body_at_index(lab.world, i - 1)});
            if (row) lab_join(&lab, type, knot, (JointEnd){body_at_index(lab.world, i - SIDE)});
        }
        assert_below(run_without_gaining_energy(&lab, 300), 0.05);
        lab_close(&lab);
    }
}

static void a_blob_lands_and_keeps_its_shape(void **state) {
    (void)state;
    enum { SKIN = 24 };
    double stiffnesses[] = {8, 20, 1e6, 0}; // the last is of rods
    for (size_t n = 0; n < COUNT_OF(stiffnesses); n++) {
        Lab lab = lab_open(1, 900);
        lab_bounds(&lab, 400, 600);
        BodyId core = lab_add(&lab, ball_at(200, 300, 15)), skin[SKIN];
        for (int i = 0; i < SKIN; i++) {
            Vec2 direction = maths_direction(MATHS_TAU * (i + 0.5) / SKIN);
            skin[i] = lab_add(&lab, ball_at(200 + 60 * direction.x, 300 + 60 * direction.y, 7));
            body_set_flag(lab.world, skin[i], BODY_UPRIGHT, true);
        }
        JointDef def = joint_defaults(stiffnesses[n] > 0 ? JOINT_SPRING : JOINT_ROD);
        def.hertz = stiffnesses[n];
        for (int i = 0; i < 3 * SKIN; i++) {
            def.a.body = skin[i / 3];
            def.b.body = i % 3 ? skin[(i / 3 + i % 3) % SKIN] : core;
            joint_create(lab.world, &def);
        }
        lab_run(&lab, 900);
        // A stiff one rocks on its beads, as a polygon would.
        assert_below(lab_top_speed(&lab), n == 0 ? 0 : 30);
        for (int i = 0; i < SKIN; i++)
            assert_near(
                vec2_distance(body_position(lab.world, core), body_position(lab.world, skin[i])),
                60, 6);
        lab_close(&lab);
    }
}

static void a_sleeper_follows_the_fixed_body_that_it_hangs_from(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    BodyDef def = ball_at(0, 0, 5);
    def.flags |= BODY_FIXED;
    BodyId hook = lab_add(&lab, def), weight = lab_add(&lab, ball_at(0, 100, 10));
    JointId rope = lab_join(&lab, JOINT_ROPE, (JointEnd){hook}, (JointEnd){weight});
    lab_run(&lab, 60);
    assert_true(body_asleep(lab.world, weight));
    body_set_velocity(lab.world, hook, (Vec2){0, -50});
    lab_run(&lab, 60);
    assert_near(lab_get(&lab, weight, BODY_Y), 50, 0.01);
    joint_remove(lab.world, rope);
    lab_run(&lab, 60);
    assert_near(lab_get(&lab, weight, BODY_VY), 850, 0.01);
    lab_close(&lab);
}

// One degree of freedom and no loss: it must go back the way that it came, as fast.
static void an_elastic_ball_on_a_rod_keeps_its_speed_at_any_wall(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        double speed = lab_random(&lab, 100, 600), slant = lab_random(&lab, -1.3, 1.3);
        Vec2 start = maths_direction(-0.5);
        BodyDef def = elastic_ball_at(200 * start.x, 200 * start.y, 10);
        def.velocity = vec2_scale(vec2_perpendicular(start), speed);
        BodyId ball = lab_add(&lab, def);
        // A rope holds only against a wall that faces outwards.
        JointType type = slant < 0 && seed % 2 ? JOINT_ROPE : JOINT_ROD;
        lab_join(&lab, type, (JointEnd){ball}, (JointEnd){0});

        Vec2 along = maths_direction(-slant);
        Vec2 middle = vec2_add_scaled((Vec2){200, 0}, vec2_perpendicular(along), 10);
        lab_segment(&lab, vec2_add_scaled(middle, along, -8), vec2_add_scaled(middle, along, 8));
        lab_run(&lab, (int)(200 / speed / TICK));
        assert_near(lab_get(&lab, ball, BODY_Y), -96, 12);
        assert_near(lab_speed(&lab, ball) / speed, 1, 0.01);
        lab_close(&lab);
    }
}

// A level dumbbell whose one end is struck along the rod answers with the mass of both.
static void a_blow_along_a_rod_moves_both_its_ends(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        BodyId bodies[3];
        double masses[3];
        for (int i = 0; i < 3; i++) {
            BodyDef def = elastic_ball_at(53 * i, 0, 10);
            def.mass = masses[i] = lab_random(&lab, 100, 1000);
            def.velocity.x = i == 0 ? 300 : 0;
            bodies[i] = lab_add(&lab, def);
        }
        lab_join(&lab, JOINT_ROD, (JointEnd){bodies[1]}, (JointEnd){bodies[2]});
        lab_run(&lab, 30);

        double struck = 2 * 300 * masses[0] / (masses[0] + masses[1] + masses[2]);
        assert_near(lab_get(&lab, bodies[0], BODY_VX), struck - 300, 0.1);
        assert_near(lab_get(&lab, bodies[1], BODY_VX), struck, 0.1);
        assert_near(lab_get(&lab, bodies[2], BODY_VX), struck, 0.1);
        lab_close(&lab);
    }
}

static void an_elastic_chain_keeps_its_energy_in_a_box(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        lab_bounds(&lab, 500, 500);
        Vec2 velocity = vec2_scale(maths_direction(lab_random(&lab, 0, MATHS_TAU)), 200);
        JointEnd last = {0};
        for (int i = 0; i < 2 + (int)seed % 3; i++) {
            BodyDef def = elastic_ball_at(100 + 80 * i, lab_random(&lab, 200, 300), 10);
            def.velocity = velocity;
            JointEnd next = {lab_add(&lab, def)};
            if (i > 0) lab_join(&lab, JOINT_ROD, last, next);
            last = next;
        }
        double energy = lab_energy(&lab);
        lab_run(&lab, 600);
        assert_near(lab_energy(&lab) / energy, 1, 0.05);
        lab_close(&lab);
    }
}

// Each link bears the weight of all below it.
static void a_heavy_chain_reports_its_loads(void **state) {
    (void)state;
    enum { LINKS = 10 };
    Lab lab = lab_open(1, 900);
    JointId joints[LINKS];
    JointEnd last = {0};
    for (int i = 0; i < LINKS; i++) {
        JointEnd next = {lab_add(&lab, bead_at(0, 5 * (i + 1), i < LINKS - 1 ? 1 : 10000))};
        joints[i] = lab_join(&lab, JOINT_ROD, last, next);
        last = next;
    }
    lab_run(&lab, 10);
    for (int i = 0; i < LINKS; i++)
        assert_near(joint_load(lab.world, joints[i]) / 900, 10000 + LINKS - 1 - i, 0.1);
    lab_close(&lab);
}

static void links_too_short_to_reach_share_the_shortfall(void **state) {
    (void)state;
    enum { LINKS = 20 };
    Lab lab = lab_open(1, 900);
    JointDef def = joint_defaults(JOINT_ROD);
    def.length = 19.6;
    for (int i = 1; i <= LINKS; i++) {
        def.a = def.b;
        def.b = (JointEnd){.point = {20 * i, 0}};
        if (i < LINKS) def.b.body = lab_add(&lab, bead_at(20 * i, 0, 1));
        joint_create(lab.world, &def);
    }
    lab_run(&lab, 120);
    assert_near(most_stretch(&lab), 20 / 19.6 - 1, 1e-3);
    assert_below(lab_top_speed(&lab), 5);
    lab_close(&lab);
}

static void an_over_braced_frame_lies_still(void **state) {
    (void)state;
    enum { BEADS = 28 };
    Lab lab = lab_open(1, 900);
    lab_box(&lab, -500, 21, 1000, 80);
    JointEnd ring[BEADS];
    for (int i = 0; i < BEADS; i++) {
        BodyDef def = ball_at(14 * fmin(i, BEADS - 1 - i), i < BEADS / 2 ? 0 : 14, 7);
        def.flags |= BODY_UPRIGHT;
        def.ignored_layers = 1U << (def.layer = 1);
        ring[i] = (JointEnd){lab_add(&lab, def)};
    }
    const int corners[] = {0, BEADS / 2 - 1, BEADS / 2, BEADS - 1};
    for (int i = 0; i < BEADS; i++) {
        lab_join(&lab, JOINT_ROD, ring[i], ring[(i + 1) % BEADS]);
        for (size_t n = 0; n < COUNT_OF(corners); n++)
            if (corners[n] != i) lab_join(&lab, JOINT_ROD, ring[i], ring[corners[n]]);
    }
    for (int tick = 0; tick < 60; tick++) {
        lab_run(&lab, 1);
        assert_below(lab_top_speed(&lab), 5);
    }
    assert_true(body_asleep(lab.world, ring[0].body));
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_time_and_keeps_swinging),
        cmocka_unit_test(a_spring_keeps_its_frequency_and_its_energy),
        cmocka_unit_test(a_chain_holds_a_weight_a_thousand_times_a_links),
        cmocka_unit_test(a_taut_bridge_stays_calm),
        cmocka_unit_test(a_net_hangs_by_its_corners),
        cmocka_unit_test(a_blob_lands_and_keeps_its_shape),
        cmocka_unit_test(a_sleeper_follows_the_fixed_body_that_it_hangs_from),
        cmocka_unit_test(an_elastic_ball_on_a_rod_keeps_its_speed_at_any_wall),
        cmocka_unit_test(a_blow_along_a_rod_moves_both_its_ends),
        cmocka_unit_test(an_elastic_chain_keeps_its_energy_in_a_box),
        cmocka_unit_test(a_heavy_chain_reports_its_loads),
        cmocka_unit_test(links_too_short_to_reach_share_the_shortfall),
        cmocka_unit_test(an_over_braced_frame_lies_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
