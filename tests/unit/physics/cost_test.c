// Cost grows no faster than the job. These count work, and never time it.
#include "lab.h"

#include <string.h>

typedef struct Looks {
    const World *world;
    int count;
} Looks;

static bool is_on_layer_one(void *context, Collider collider) {
    Looks *looks = context;
    looks->count++;
    return collider.body.generation && body_layer(looks->world, collider.body) == 1;
}

static void a_filtered_query_passes_the_crowd_without_looking_at_it(void **state) {
    (void)state;
    enum { CROWD = 5000, RARE = 5, QUERIES = 100 };
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < CROWD + RARE; i++) {
        double side = i < RARE ? 100 : 1400;
        BodyDef def = ball_at(lab_random(&lab, 0, side), lab_random(&lab, 0, side), 4);
        def.layer = i < RARE;
        body_set_tag(lab.world, lab_add(&lab, def), i < RARE ? 63 : 2);
    }
    // So many searches earn an index.
    for (int i = 0; i < QUERIES; i++) query_at(lab.world, (Vec2){0, 0}, NULL);

    for (int by_tag = 0; by_tag < 2; by_tag++) {
        Looks looks = {.world = lab.world};
        QueryFilter filter = {.accept = is_on_layer_one,
                              .context = &looks,
                              .refused_layers = by_tag ? 0 : 1,
                              .refused_tags = by_tag ? 1 << 2 : 0};
        for (int i = 0; i < QUERIES; i++) {
            Vec2 point = {lab_random(&lab, 200, 1400), lab_random(&lab, 200, 1400)};
            BodyId nearest = query_nearest(lab.world, point, &filter);
            assert_int_equal(body_layer(lab.world, nearest), 1);

            size_t count = 0;
            query_within(lab.world, point, 3000, &filter, &count);
            assert_int_equal(count, RARE);

            CastHit hit;
            assert_true(
                query_cast(lab.world, point, body_position(lab.world, nearest), 0, &filter, &hit));
        }
        assert_in_range(looks.count, 3 * QUERIES, 3 * QUERIES * RARE);
    }
    lab_close(&lab);
}

static void only_pushers_at_a_wall_are_tested_against_it(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        lab_box(&lab, 300 * (i % 10), 300 * row, 30, 30);
    }

    // A squeezed crowd in the gap between four boxes, and one body in a box's side.
    for (int i = 0; i <= 200; i++) {
        BodyDef def = ball_at(lab_random(&lab, 110, 220), lab_random(&lab, 110, 220), 5);
        if (i == 200) def.position = (Vec2){33, 15};
        def.flags |= BODY_PUSHES;
        lab_add(&lab, def);
    }
    lab_run(&lab, 1);
    assert_in_range(physics_stats(lab.workspace).slides, 1, 10);
    lab_close(&lab);
}

// The wheel is wider than the room and reaches through the floor, so the first step uses up its
// budget.
static void a_crush_does_not_use_up_the_budget_of_every_step(void **state) {
    (void)state;
    enum { BALLS = 1200, COLUMNS = 120, STEPS = 20, WIDTH = 1280, FLOOR = 1660 };
    Lab lab = lab_open(1, 900);
    lab_bounds(&lab, WIDTH, FLOOR + 50);
    lab_box(&lab, -100, FLOOR, WIDTH + 200, 100);
    for (int i = 0; i < BALLS; i++) {
        int row = i / COLUMNS;
        double x = 10 + 10.5 * (i % COLUMNS) + lab_random(&lab, 0, 0.4);
        lab_add(&lab, ball_at(x, FLOOR - 5 - 10.5 * row, 5));
    }
    lab_run(&lab, 10);
    BodyId wheel = lab_add(&lab, ball_at(WIDTH / 2.0, FLOOR - 300, 1000));
    lab_run(&lab, 1);
    uint64_t budget = physics_stats(lab.workspace).work;

    uint64_t work = 0;
    for (int step = 0; step < STEPS; step++) {
        lab_run(&lab, 1);
        work += physics_stats(lab.workspace).work;
    }
    assert_in_range(work / STEPS, 1, budget / 4);
    body_remove(lab.world, wheel);
    assert_all_within(&lab, WIDTH, FLOOR + 50);
    lab_close(&lab);
}

static Lab open_bullets(uint64_t seed, int count, double speed, double gravity) {
    Lab lab = lab_open(seed, gravity);
    double side = 14 * sqrt(count);
    lab_bounds(&lab, side, side);
    for (int i = 0; i < count; i++) lab_scatter(&lab, elastic_ball_at(0, 0, 2), side, speed);
    return lab;
}

static double work_of_a_bounce(double speed) {
    Lab lab = open_bullets(1, 2000, speed, 0);
    lab_run(&lab, 2);
    PhysicsStats stats = physics_stats(lab.workspace);
    lab_close(&lab);
    return (double)stats.work / stats.bounces;
}

static void a_bounce_costs_no_more_at_ten_times_the_speed(void **state) {
    (void)state;
    assert_below(work_of_a_bounce(8000) / work_of_a_bounce(800), 1.25);
}

// Things that rest, sense, lose energy, or are large or fixed.
static void add_oddities(Lab *lab) {
    lab_segment(lab, (Vec2){50, 100}, (Vec2){200, 150});
    for (int i = 0; i < 40; i++) {
        static const uint32_t FLAGS[] = {0, BODY_FIXED, BODY_SENSOR, BODY_PUSHES, BODY_REPORTS};
        BodyDef def = ball_at(0, 0, lab_random(lab, 1, 6));
        def.flags |= FLAGS[i % 5] | (i % 2 ? BODY_REPORTS : 0);
        lab_scatter(lab, def, 300, i % 3 ? 0 : 100);
    }
}

static void windows_give_the_bits_of_one_sweep(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 8) {
        Lab labs[2];
        for (int i = 0; i < 2; i++) {
            labs[i] = open_bullets(seed, 500, 2500 + 500 * (double)seed, seed % 3 ? 900 : 0);
            if (seed > 2) add_oddities(&labs[i]);
            FOR_EACH_BODY(body, &labs[i]) {
                if (seed > 6 && body.index % 2)
                    body_set_flag(labs[i].world, body, BODY_PUSHES, true);
            }
            physics_workspace_use_windows(labs[i].workspace, i == 0);
            lab_run(&labs[i], 6);
        }

        assert_true(physics_stats(labs[0].workspace).work < physics_stats(labs[1].workspace).work);
        assert_int_equal(lab_hash(&labs[0]), lab_hash(&labs[1]));
        assert_int_equal(labs[0].hits, labs[1].hits);
        lab_close(&labs[0]);
        lab_close(&labs[1]);
    }
}

static void a_floor_made_again_and_again_is_refused_before_any_work(void **state) {
    (void)state;
    for (int is_stacked = 0; is_stacked < 2; is_stacked++) {
        Lab lab = lab_open(1, 900);
        for (int i = 0; i < 20 * 1000; i++) {
            double y = is_stacked ? 600 : 600 + 10 * i;
            lab_segment(&lab, (Vec2){0, y}, (Vec2){21000, y});
        }
        for (int i = 1; i <= 2000; i++) lab_add(&lab, ball_at(10 * i, 596, 4));

        Failure failure;
        assert_int_equal(physics_step(lab.world, TICK, &failure), !is_stacked);
        if (is_stacked) assert_non_null(strstr(failure.message, "too many walls"));
        assert_int_equal(physics_stats(lab.workspace).contacts, is_stacked ? 0 : 2000);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filtered_query_passes_the_crowd_without_looking_at_it),
        cmocka_unit_test(a_crush_does_not_use_up_the_budget_of_every_step),
        cmocka_unit_test(only_pushers_at_a_wall_are_tested_against_it),
        cmocka_unit_test(a_bounce_costs_no_more_at_ten_times_the_speed),
        cmocka_unit_test(windows_give_the_bits_of_one_sweep),
        cmocka_unit_test(a_floor_made_again_and_again_is_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
