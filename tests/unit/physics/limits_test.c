// Input at and beyond what makes sense: a step ends, with a sound world or a failure.
#include "lab.h"

#include <string.h>

static void a_hundred_thousand_bodies_at_one_point_spread_out(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 100 * 1000; i++) lab_add(&lab, ball_at(0, 0, 10));
    lab_run(&lab, 2);
    assert_below(lab_top_speed(&lab), 0);
    size_t count;
    query_within(lab.world, (Vec2){0, 0}, 100, NULL, &count);
    assert_in_range(count, 30, 120);
    lab_close(&lab);
}

static void far_too_many_bodies_for_the_bounds_stay_inside(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_bounds(&lab, 200, 200);
    for (int i = 0; i < 5000; i++) lab_add(&lab, ball_at(100, 100, 10));
    lab_run(&lab, 5);
    assert_all_within(&lab, 200, 200);
    lab_close(&lab);
}

static void bullets_that_ignore_each_other_may_share_a_point(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef target = ball_at(50, 0, 10);
    target.flags |= BODY_SENSOR | BODY_REPORTS;
    lab_add(&lab, target);
    for (int i = 0; i < 50 * 1000; i++) {
        BodyDef def = ball_at(0, 0, 2);
        def.velocity.x = i % 2 ? 1000 : -1000;
        def.layer = 1;
        def.ignored_layers = 1 << 1;
        lab_add(&lab, def);
    }
    lab_run(&lab, 5);
    assert_int_equal(lab.hits, 25 * 1000);
    lab_close(&lab);
}

static void millions_of_touches_at_once_are_refused(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    BodyDef def = ball_at(0, 0, 10);
    def.flags |= BODY_SENSOR | BODY_REPORTS;
    for (int i = 0; i < 20 * 1000; i++) lab_add(&lab, def);
    Failure failure;
    assert_false(physics_step(lab.world, TICK, &failure));
    assert_non_null(strstr(failure.message, "too many bodies"));
    assert_all_finite(&lab);
    lab_close(&lab);
}

static void speeds_that_grow_without_end_stay_in_the_bounds(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    lab_bounds(&lab, 400, 400);
    for (int i = 0; i < 20; i++) {
        BodyDef def = elastic_ball_at(0, 0, 10);
        def.bounce = 3;
        lab_scatter(&lab, def, 400, 3000);
    }
    lab_run(&lab, 15);
    assert_all_finite(&lab);
    assert_all_within(&lab, 400, 400);
    assert_true(lab_top_speed(&lab) > 1e6);
    lab_close(&lab);
}

// Usually `usual`, and sometimes anywhere from `least` to `most`, or at either.
static double extreme(Lab *lab, double usual, double least, double most) {
    double pick = lab_random(lab, 0, 1);
    if (pick < 0.7) return usual;
    if (pick < 0.8) return pick < 0.75 ? least : most;
    return fmin(least * maths_pow(most / least, lab_random(lab, 0, 1)), most);
}

static double either_way(Lab *lab, double usual, double most) {
    return extreme(lab, lab_random(lab, 0, usual), 1e-9, most) * (rng_next(&lab->rng) & 1 ? 1 : -1);
}

static Vec2 any_vector(Lab *lab, double usual, double most) {
    double x = either_way(lab, usual, most);
    return (Vec2){x, either_way(lab, usual, most)};
}

static void give_any_shape(Lab *lab, BodyId body) {
    double width = extreme(lab, 30, 4 * PHYSICS_MIN_RADIUS, PHYSICS_MAX_RADIUS);
    double height = extreme(lab, 10, 4 * PHYSICS_MIN_RADIUS, PHYSICS_MAX_RADIUS);
    Vec2 arrow[] = {{0, 0}, {width, height}, {0, 2 * height}, {width / 2, height}};
    Buffer block = {0};
    Failure failure;
    bool is_made = body.index % 4 ? shape_make_box(width, height, 0, &block, &failure)
                                  : shape_make_polygon(arrow, 4, &block, &failure);
    if (is_made) body_set_shape(lab->world, body, (const Shape *)block.data);
    buffer_free(&block);
}

static void make_it_turn(Lab *lab, JointDef *joint) {
    joint->type = (JointType)(rng_next(&lab->rng) % 7);
    joint->a.anchored = joint->b.anchored = true;
    joint->a.point = joint->b.point = any_vector(lab, 100, PHYSICS_MAX_COORDINATE);
    joint->strength = extreme(lab, INFINITY, 1e-9, PHYSICS_MAX_NUMBER);
    if (joint_holds_a_distance(joint->type) || joint->type == JOINT_WELD) return;
    joint->has_limits = rng_next(&lab->rng) & 1;
    joint->high = extreme(lab, 1, 1e-9, PHYSICS_MAX_NUMBER);
    joint->has_motor = rng_next(&lab->rng) & 1;
    joint->motor_speed = either_way(lab, 5, PHYSICS_MAX_SPIN);
    joint->motor_most = extreme(lab, INFINITY, 1e-9, 1e30);
}

static void add_any_body(Lab *lab, bool has_shapes) {
    BodyDef def = body_defaults();
    def.position = any_vector(lab, 100, PHYSICS_MAX_COORDINATE);
    def.velocity = any_vector(lab, 500, PHYSICS_MAX_SPEED);
    def.spin = either_way(lab, 10, PHYSICS_MAX_SPIN);
    def.radius = extreme(lab, 10, PHYSICS_MIN_RADIUS, PHYSICS_MAX_RADIUS);
    def.mass = extreme(lab, 0, PHYSICS_MIN_MASS, PHYSICS_MAX_MASS);
    def.bounce = extreme(lab, 0.5, 1e-9, PHYSICS_MAX_BOUNCE);
    def.friction = extreme(lab, 0.4, 1e-9, PHYSICS_MAX_NUMBER);
    def.damping = extreme(lab, 0, 1e-9, PHYSICS_MAX_NUMBER);
    def.gravity_scale = extreme(lab, 1, 1e-9, PHYSICS_MAX_NUMBER);
    uint64_t rare = rng_next(&lab->rng);
    rare &= rng_next(&lab->rng);
    def.flags ^= (unsigned)(rare & rng_next(&lab->rng) & 127);
    BodyId body = lab_add(lab, def);
    if (has_shapes && body.index % 2 == 0) give_any_shape(lab, body);
    if (body.index % 3 != 1) return;
    JointDef joint = joint_defaults((JointType)(rng_next(&lab->rng) % 3));
    joint.a.body = body;
    joint.b.body = body_at_index(lab->world, (uint32_t)lab_random(lab, 0, body.index));
    joint.length = extreme(lab, -1, 1e-9, PHYSICS_MAX_NUMBER);
    joint.hertz = extreme(lab, 4, 1e-9, PHYSICS_MAX_NUMBER);
    joint.damping = extreme(lab, 0.3, 1e-9, PHYSICS_MAX_NUMBER);
    if (has_shapes) make_it_turn(lab, &joint);
    joint_create(lab->world, &joint);
}

static void add_any_wall(Lab *lab, WallShape shape) {
    WallDef def = wall_defaults();
    def.velocity = any_vector(lab, 50, PHYSICS_MAX_SPEED);
    def.spin = either_way(lab, 2, PHYSICS_MAX_SPIN);
    def.radius = extreme(lab, 0, 1e-9, PHYSICS_MAX_RADIUS);
    def.one_way = lab_random(lab, 0, 1) < 0.2;
    Vec2 a = any_vector(lab, 200, PHYSICS_MAX_COORDINATE),
         b = any_vector(lab, 200, PHYSICS_MAX_COORDINATE);
    Vec2 corners[] = {{fmin(a.x, b.x), fmin(a.y, b.y)}, {fmax(a.x, b.x), fmax(a.y, b.y)}};
    wall_create(lab->world, &def, shape, corners, 2);
}

static void any_numbers_within_the_limits_stay_within_them(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 100) {
        Lab lab = lab_open(seed, 0);
        WorldSettings settings = physics_default_settings();
        settings.gravity = any_vector(&lab, 900, PHYSICS_MAX_NUMBER);
        settings.gravitational_constant = either_way(&lab, 1, PHYSICS_MAX_NUMBER);
        settings.substeps = (int)extreme(&lab, 8, 1, PHYSICS_MAX_SUBSTEPS);
        physics_set_settings(lab.world, &settings);
        for (int i = 0; i < 20; i++) add_any_body(&lab, seed > 80);
        for (uint64_t shape = 0; shape < seed % 5; shape++) add_any_wall(&lab, (WallShape)shape);
        for (int tick = 0; tick < 8; tick++) {
            Failure failure;
            if (tick == 4)
                body_drag(lab.world, lab_next(&lab, 0),
                          any_vector(&lab, 100, PHYSICS_MAX_COORDINATE));
            body_apply_force(lab.world, lab_next(&lab, 1), any_vector(&lab, 100, 1e300));
            physics_step(lab.world, extreme(&lab, TICK, 1e-12, PHYSICS_MAX_STEP), &failure);
            for (Touch touch; physics_next_touch(lab.world, &touch);)
                assert_true(isfinite(touch.point.x + touch.point.y + touch.normal.x + touch.speed +
                                     touch.impulse));
            assert_all_finite(&lab);
        }
        lab_close(&lab);
    }
}

static void running_out_of_heap_is_a_failure_that_can_be_recovered_from(void **state) {
    (void)state;
    int failures = 0;
    for (uint64_t allowed = 0; allowed < 6; allowed++) {
        Lab lab = lab_open(1, 900);
        lab_bounds(&lab, 200, 200);
        for (int i = 0; i < 40; i++) {
            BodyDef def = ball_at(0, 0, 10);
            def.flags |= BODY_REPORTS;
            lab_scatter(&lab, def, 200, 100);
        }
        heap_inject_failures(lab.heap, allowed, 1);
        for (int tick = 0; tick < 400; tick++) {
            Failure failure;
            if (physics_step(lab.world, TICK, &failure)) continue;
            assert_non_null(strstr(failure.message, "memory"));
            failures++;
        }
        assert_all_within(&lab, 200, 200);
        assert_below(lab_overlaps(&lab).most, 0.02);
        lab_close(&lab);
    }
    assert_int_equal(failures, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_bodies_at_one_point_spread_out),
        cmocka_unit_test(far_too_many_bodies_for_the_bounds_stay_inside),
        cmocka_unit_test(bullets_that_ignore_each_other_may_share_a_point),
        cmocka_unit_test(millions_of_touches_at_once_are_refused),
        cmocka_unit_test(speeds_that_grow_without_end_stay_in_the_bounds),
        cmocka_unit_test(any_numbers_within_the_limits_stay_within_them),
        cmocka_unit_test(running_out_of_heap_is_a_failure_that_can_be_recovered_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
