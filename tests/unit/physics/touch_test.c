// Hits and leaves, and what may be done while they are taken.
#include "lab.h"

static BodyId add_reporting(Lab *lab, BodyDef def) {
    def.flags |= BODY_REPORTS;
    return lab_add(lab, def);
}

static void merging_in_a_hit_lowers_the_count_by_one(void **state) {
    (void)state;
    for (int count = 2; count <= 3; count++) {
        Lab lab = lab_open(1, 0);
        for (int i = 0; i < count; i++) {
            Vec2 place = vec2_scale(maths_direction(MATHS_TAU * i / count), 9);
            add_reporting(&lab, ball_at(place.x, place.y, 10));
        }
        lab_step(&lab);
        int merges = 0;
        for (Touch touch; physics_next_touch(lab.world, &touch);) {
            assert_true(touch.begins);
            body_remove(lab.world, touch.a.body);
            body_remove(lab.world, touch.b.body);
            lab_add(&lab, ball_at(500, 0, 14));
            assert_false(body_alive(lab.world, touch.a.body) ||
                         body_alive(lab.world, touch.b.body));
            merges++;
        }
        assert_int_equal(merges, 1);
        assert_int_equal(body_count(lab.world), count - 1);
        lab_close(&lab);
    }
}

static void removal_sends_the_survivor_a_leave(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    WallId floor = lab_box(&lab, -50, 10, 100, 10);
    add_reporting(&lab, ball_at(0, 0, 10));
    lab_run(&lab, 120);
    assert_int_equal(lab.hits, 1);
    assert_int_equal(lab.leaves, 0);
    wall_remove(lab.world, floor);
    lab_run(&lab, 10);
    assert_int_equal(lab.leaves, 1);
    lab_close(&lab);
}

static void touches_come_in_time_order_with_their_contact(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef def = elastic_ball_at(0, 0, 2);
    def.velocity.x = 12000;
    def.mass = 3;
    BodyId bullet = add_reporting(&lab, def);
    lab_segment(&lab, (Vec2){180, -10}, (Vec2){180, 10});
    for (int i = 3; i >= 1; i--) {
        BodyDef gate = ball_at(40 * i, 0, 5);
        gate.flags |= BODY_SENSOR;
        lab_add(&lab, gate);
    }
    lab_step(&lab);
    Touch touch;
    for (int i = 0; i < 8; i++) {
        assert_true(physics_next_touch(lab.world, &touch));
        assert_int_equal(touch.begins, i % 2 == 0);
        assert_int_equal(touch.a.body.index, bullet.index);
        assert_int_equal(touch.b.body.index, i < 6 ? 3 - i / 2 : 0);
        if (!touch.begins) continue;
        assert_near(touch.point.x, i < 6 ? 35 + 20 * i : 180, 1e-6);
        assert_near(touch.normal.x, -1, 1e-9);
        assert_near(touch.speed, 12000, 1e-6);
        assert_near(touch.impulse, i < 6 ? 0 : 2 * 3 * 12000, 1e-6);
    }
    assert_false(physics_next_touch(lab.world, &touch));
    lab_close(&lab);
}

static void rolling_over_seams_is_one_touch(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    Vec2 points[50];
    for (int i = 0; i < 50; i++) points[i] = (Vec2){20 * i - 20, 10};
    WallDef wall = wall_defaults();
    wall_create(lab.world, &wall, WALL_CHAIN, points, 50);
    BodyDef def = ball_at(0, 0, 10);
    def.velocity.x = 300;
    add_reporting(&lab, def);
    lab_run(&lab, 180);
    assert_int_equal(lab.hits, 1);
    assert_int_equal(lab.leaves, 0);
    lab_close(&lab);
}

// With round numbers, a touch often begins or ends exactly as a tick does.
static void crossing_a_sensor_is_one_touch_wherever_the_ticks_end(void **state) {
    (void)state;
    for (int trial = 0; trial < 2 * 12 * 10; trial++) {
        int speed = 50 * (1 + trial / 2 % 12), ticks = 3 * (1 + trial / 24);
        double edge = 10 + speed * ticks / 60.0;
        Lab lab = lab_open(1, 0);
        BodyDef ball = ball_at(0, 0, 10), gate = ball_at(edge + 10, 0, 10);
        ball.velocity.x = speed;
        add_reporting(&lab, ball);
        gate.flags |= BODY_SENSOR;
        WallDef line = wall_defaults();
        line.sensor = true;
        if (trial % 2)
            lab_add(&lab, gate);
        else
            wall_create(lab.world, &line, WALL_CHAIN, (Vec2[]){{edge, -20}, {edge, 20}}, 2);

        lab_run(&lab, 100);
        assert_int_equal(lab.hits, 1);
        assert_int_equal(lab.leaves, 1);
        lab_close(&lab);
    }
}

static void layers_and_ignored_bodies_pass_through(void **state) {
    (void)state;
    enum { NOTHING, LAYER, OWN_LAYER, BODY, WAYS };
    for (int way = 0; way < WAYS; way++) {
        Lab lab = lab_open(1, 0);
        BodyDef def = elastic_ball_at(0, 0, 10), target = ball_at(100, 0, 10);
        def.velocity.x = 300;
        def.layer = way == OWN_LAYER ? 2 : 1;
        target.layer = 2;
        BodyId ball = add_reporting(&lab, def), other = lab_add(&lab, target);
        body_set_ignored(lab.world, ball, way == LAYER || way == OWN_LAYER ? 1 << 2 : 1 << 1,
                         &other, way == BODY);
        lab_run(&lab, 60);
        assert_int_equal(lab.hits, way == NOTHING);
        assert_near(lab_get(&lab, ball, BODY_VX), way == NOTHING ? 0 : 300, 1e-9);
        lab_close(&lab);
    }
}

enum { CAST = 60 };

static void stir(Lab *lab, bool open[CAST][CAST]) {
    uint32_t index = (uint32_t)lab_random(lab, 0, CAST);
    body_remove(lab->world, body_at_index(lab->world, index));
    for (Touch touch; physics_next_touch(lab->world, &touch);)
        if (touch.b.body.generation) open[touch.a.body.index][touch.b.body.index] = false;
    BodyDef def = ball_at(lab_random(lab, 0, 300), lab_random(lab, 0, 300), lab_random(lab, 5, 20));
    def.velocity.x = lab_random(lab, -500, 500);
    def.flags |= (index % 5 ? 0 : BODY_SENSOR) | (index % 7 ? 0 : BODY_FIXED) |
                 (index % 11 ? 0 : BODY_PUSHES);
    add_reporting(lab, def);
}

static void hits_and_leaves_alternate_and_follow_the_geometry(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, seed % 2 ? 900 : 0);
        lab_bounds(&lab, 300, 300);
        bool open[CAST][CAST] = {{false}};
        for (int i = 0; i < CAST; i++)
            add_reporting(&lab, ball_at(15 + 30 * (i % 10), 15 + 4 * (i - i % 10), 12));
        for (int tick = 0; tick < 400; tick++) {
            if (tick % 10 == 0) stir(&lab, open);
            lab_step(&lab);
            for (Touch touch; physics_next_touch(lab.world, &touch);) {
                if (!touch.b.body.generation) continue;
                bool *is_open = &open[touch.a.body.index][touch.b.body.index];
                assert_true(*is_open != touch.begins);
                *is_open = touch.begins;
            }
            for (uint32_t pair = 0; pair < CAST * CAST; pair++) {
                if (!open[pair / CAST][pair % CAST]) continue;
                BodyDef a = body_read(lab.world, body_at_index(lab.world, pair / CAST));
                BodyDef b = body_read(lab.world, body_at_index(lab.world, pair % CAST));
                assert_true(vec2_distance(a.position, b.position) < 1.02 * (a.radius + b.radius));
            }
        }
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_in_a_hit_lowers_the_count_by_one),
        cmocka_unit_test(removal_sends_the_survivor_a_leave),
        cmocka_unit_test(touches_come_in_time_order_with_their_contact),
        cmocka_unit_test(rolling_over_seams_is_one_touch),
        cmocka_unit_test(crossing_a_sensor_is_one_touch_wherever_the_ticks_end),
        cmocka_unit_test(layers_and_ignored_bodies_pass_through),
        cmocka_unit_test(hits_and_leaves_alternate_and_follow_the_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
