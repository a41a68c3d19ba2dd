// What holds for any world.
#include "lab.h"
#include "physics/broadphase/grid.h"

#include <stdlib.h>

static void scatter_mixture(Lab *lab, int count, double side) {
    for (int i = 0; i < count; i++) {
        BodyDef def = ball_at(0, 0, lab_magnitude(lab, 4, 25));
        def.bounce = i % 4 ? lab_random(lab, 0, 1) : 0;
        def.friction = lab_random(lab, 0, 1);
        def.spin = lab_random(lab, -10, 10);
        lab_scatter(lab, def, side, 500);
    }
}

static void momentum_is_conserved(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 20) {
        Lab lab = lab_open(seed, 0);
        scatter_mixture(&lab, 100, 500);
        double scale = 0;
        FOR_EACH_BODY(body, &lab) {
            body_set_velocity(lab.world, body,
                              vec2_sub((Vec2){300, 250}, body_position(lab.world, body)));
            scale += lab_get(&lab, body, BODY_MASS) * lab_speed(&lab, body);
            if (body.index % 5 == 1)
                lab_join(&lab, (JointType)(body.index % 3), (JointEnd){body},
                         (JointEnd){lab_next(&lab, body.index - 1)});
        }
        Vec2 momentum = lab_momentum(&lab);
        lab_run(&lab, 120);
        assert_below(vec2_distance(lab_momentum(&lab), momentum) / scale, 1e-5);
        lab_close(&lab);
    }
}

// Over half a second: from one tick to the next, a squeezed contact can give back what it stored.
static void energy_never_rises_and_nothing_leaves_the_bounds(void **state) {
    (void)state;
    enum { SPAN = 30 };
    FOR_EACH_SEED(seed, 16) {
        double gravity = seed % 2 ? 900 : 0;
        Lab lab = lab_open(seed, gravity);
        lab_bounds(&lab, 500, 500);
        lab_segment(&lab, (Vec2){0, 200}, (Vec2){300, 300});
        lab_box(&lab, 350, 400, 60, 100);
        scatter_mixture(&lab, 80, 500);
        double first = lab_energy(&lab), scale = first, past[SPAN];
        FOR_EACH_BODY(body, &lab) scale += lab_get(&lab, body, BODY_MASS) * gravity * 500;
        for (int tick = 0; tick < 300; tick++) {
            past[tick % SPAN] = lab_energy(&lab);
            lab_run(&lab, 1);
            double before = tick < SPAN ? first : past[(tick + 1) % SPAN];
            assert_below(fmax(lab_energy(&lab) - before, 0) / scale, 1e-4);
            assert_all_within(&lab, 500, 500);
        }
        lab_close(&lab);
    }
}

static void an_elastic_gas_keeps_its_energy_under_gravity(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 3) {
        Lab lab = lab_open(seed, 900);
        lab_bounds(&lab, 600, 600);
        for (int i = 0; i < 100; i++) lab_scatter(&lab, elastic_ball_at(0, 0, 10), 600, 300);
        double energy = lab_energy(&lab), floor = -100 * MATHS_PI * 100 * 900 * 590;
        lab_run(&lab, 1200);
        assert_near((lab_energy(&lab) - floor) / (energy - floor), 1, 0.001);
        lab_close(&lab);
    }
}

static bool paths_meet(const World *world, uint32_t a, uint32_t b) {
    const Body *first = &world->bodies[a], *second = &world->bodies[b];
    Vec2 offset = vec2_sub(first->position, second->position);
    Vec2 motion = vec2_scale(vec2_sub(first->velocity, second->velocity), TICK);
    double time = maths_clamp(-vec2_dot(offset, motion) / (vec2_length2(motion) + 1e-300), 0, 1);
    return vec2_length(vec2_add_scaled(offset, motion, time)) < first->radius + second->radius;
}

enum { CROWD = 600 };

// Dense or sparse, even or varied, in one place or several, slow or fast.
static void scatter_anyhow(Lab *lab, uint64_t seed) {
    Vec2 size = {lab_magnitude(lab, 50, 5000), lab_magnitude(lab, 50, 5000)};
    double largest = seed % 2 ? 6 : 500, fastest = seed % 3 ? 200 : 50000;
    for (int i = 0; i < CROWD; i++) {
        double far = seed % 5 == 0 && i % 3 == 0 ? 1e7 : 0;
        BodyDef def = ball_at(far + lab_random(lab, 0, size.x), lab_random(lab, 0, size.y),
                              i % 10 ? lab_random(lab, 3, 6) : lab_magnitude(lab, 0.5, largest));
        def.velocity = vec2_scale(maths_direction(lab_random(lab, 0, MATHS_TAU)),
                                  lab_magnitude(lab, 1, fastest));
        lab_add(lab, def);
    }
}

static void the_grid_finds_each_pair_that_brute_force_does_once(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 30) {
        Lab lab = lab_open(seed, 0);
        physics_workspace_use_wide_lanes(lab.workspace, seed % 4);
        scatter_anyhow(&lab, seed);
        Grid grid;
        Step step = {.world = lab.world,
                     .workspace = lab.workspace,
                     .scratch = &lab.workspace->scratch,
                     .dt = TICK,
                     .grid = &grid};
        step_make_tracks(&step);
        grid_build(&step);
        Finder finder = grid_finder(&grid, step.scratch, 1);
        uint8_t(*joined)[CROWD] = calloc(CROWD, CROWD);
        for (uint32_t slot = 0; slot < CROWD;) {
            slot = grid_join(&finder, slot, CROWD);
            for (size_t i = 0; i < finder.pairs.count; i++)
                joined[finder.pairs.items[i].a][finder.pairs.items[i].b]++;
        }
        for (uint32_t a = 0; a < CROWD; a++) {
            uint8_t found[CROWD] = {0};
            grid_search(&finder, a, a, 0);
            for (size_t i = 0; i < finder.pairs.count; i++) found[finder.pairs.items[i].b]++;
            for (uint32_t b = 0; b < CROWD; b++) {
                int least = a != b && paths_meet(lab.world, a, b),
                    times = joined[a][b] + joined[b][a];
                if (times < least || times > 1 || found[b] < least || found[b] > 1)
                    fail_msg("seed %d: %u and %u", (int)seed, a, b);
            }
        }
        free(joined);
        lab_close(&lab);
    }
}

static void check_queries(Lab *lab) {
    Vec2 from = {lab_random(lab, 0, 300), lab_random(lab, 0, 300)};
    Vec2 along = maths_direction(lab_random(lab, 0, MATHS_TAU));
    double radius = lab_magnitude(lab, 0.1, 50), nearest = INFINITY, first = 400;
    size_t within = 0, count;
    uint64_t newest = 0;
    FOR_EACH_BODY(body, lab) {
        Vec2 offset = vec2_sub(body_position(lab->world, body), from);
        double own = lab_get(lab, body, BODY_RADIUS), edge = vec2_length(offset) - own;
        nearest = fmin(nearest, edge);
        within += edge < radius;
        if (edge < 0 && body_serial(lab->world, body) > newest)
            newest = body_serial(lab->world, body);
        double miss = vec2_cross(along, offset), reach = own + radius;
        if (edge >= radius && fabs(miss) < reach && vec2_dot(along, offset) > 0)
            first = fmin(first, vec2_dot(along, offset) - sqrt(reach * reach - miss * miss));
    }
    const BodyId *found = query_within(lab->world, from, radius, NULL, &count);
    assert_int_equal(count, within);
    for (size_t i = 1; i < count; i++)
        assert_true(body_serial(lab->world, found[i - 1]) < body_serial(lab->world, found[i]));
    BodyId body = query_at(lab->world, from, NULL);
    assert_int_equal(body.generation ? body_serial(lab->world, body) : 0, newest);
    body = query_nearest(lab->world, from, NULL);
    assert_near(vec2_distance(body_position(lab->world, body), from) -
                    lab_get(lab, body, BODY_RADIUS),
                nearest, 1e-9);
    CastHit hit = {.distance = 400};
    query_cast(lab->world, from, vec2_add_scaled(from, along, 400), radius, NULL, &hit);
    assert_near(hit.distance, first, 1e-6);
}

static void queries_agree_with_brute_force_after_any_change(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 6) {
        Lab lab = lab_open(seed, 0);
        scatter_anyhow(&lab, seed);
        for (int round = 0; round < 300; round++) {
            BodyId body = lab_next(&lab, (uint32_t)lab_random(&lab, 0, CROWD / 2.0));
            Vec2 place = {lab_random(&lab, 0, 300), lab_random(&lab, 0, 300)};
            if (round % 4 == 0) body_set_position(lab.world, body, place);
            if (round % 4 == 1)
                body_set_number(lab.world, body, BODY_RADIUS, lab_magnitude(&lab, 1, 40));
            if (round % 4 == 2) body_remove(lab.world, body);
            if (round % 4 == 3) lab_add(&lab, ball_at(place.x, place.y, 5));
            if (round % 100 == 99) lab_run(&lab, 1);
            check_queries(&lab);
        }
        lab_close(&lab);
    }
}

// Many share a place, and the searches outnumber those that are made without an index.
static void queries_agree_with_brute_force_on_a_lattice(void **state) {
    (void)state;
    Lab lab = lab_open(1, 0);
    for (int i = 0; i < 3000; i++) lab_add(&lab, ball_at(i % 7 * 40, i % 3 * 100, 5 + i % 2));
    for (int round = 0; round < 100; round++) check_queries(&lab);
    size_t count = 0;
    query_within(lab.world, (Vec2){0, 0}, 1000, NULL, &count);
    assert_int_equal(count, 3000);
    lab_close(&lab);
}

static Lab crowd_with(uint64_t seed, bool strangers) {
    Lab lab = lab_open(seed, seed % 2 ? 900 : 0);
    WallDef wall = wall_defaults();
    wall_create(lab.world, &wall, WALL_LOOP, (Vec2[]){{0, 0}, {700, 0}, {700, 700}, {0, 700}}, 4);
    scatter_mixture(&lab, 300, 700);
    if (strangers) {
        lab_add(&lab, ball_at(1e7, -1e7, 10));
        lab_add(&lab, ball_at(-9000, 0, 5000));
        lab_add(&lab, ball_at(900, 0, 0.5));
    }
    lab_run(&lab, 150);
    return lab;
}

static void far_and_odd_sized_bodies_change_nothing_in_a_crowd(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab alone = crowd_with(seed, false), watched = crowd_with(seed, true);
        FOR_EACH_BODY(body, &alone) {
            assert_below(
                vec2_distance(body_position(alone.world, body), body_position(watched.world, body)),
                0);
        }
        assert_true(physics_stats(watched.workspace).scratch_bytes <
                    2 * physics_stats(alone.workspace).scratch_bytes);
        lab_close(&alone);
        lab_close(&watched);
    }
}

static void play(Lab *lab, uint64_t seed, int ticks, bool asking) {
    lab->rng = rng_seeded(seed);
    for (int tick = 0; tick < ticks; tick++) {
        Vec2 place = {lab_random(lab, 0, 500), lab_random(lab, 0, 500)};
        if (tick % 3 == 0) lab_segment(lab, place, vec2_add(place, (Vec2){40, 10}));
        if (tick % 5 == 0) body_remove(lab->world, query_nearest(lab->world, place, NULL));
        if (tick % 5 == 1) lab_add(lab, ball_at(place.x, place.y, 12));
        for (int i = 0; asking && i < 30; i++) query_overlaps(lab->world, place, 20, NULL);
        lab_run(lab, 1);
    }
}

static void a_restored_snapshot_plays_out_the_same(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, 900);
        lab_bounds(&lab, 500, 500);
        scatter_mixture(&lab, 100, 500);
        play(&lab, 1, 100, false);
        Buffer snapshot = {0};
        heap_save(lab.heap, &snapshot);
        play(&lab, 2, 100, false);
        uint64_t hash = lab_hash(&lab);
        heap_restore(lab.heap, snapshot.data, snapshot.size);
        play(&lab, 2, 100, true);
        assert_int_equal(lab_hash(&lab), hash);
        buffer_free(&snapshot);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_is_conserved),
        cmocka_unit_test(energy_never_rises_and_nothing_leaves_the_bounds),
        cmocka_unit_test(an_elastic_gas_keeps_its_energy_under_gravity),
        cmocka_unit_test(the_grid_finds_each_pair_that_brute_force_does_once),
        cmocka_unit_test(queries_agree_with_brute_force_after_any_change),
        cmocka_unit_test(queries_agree_with_brute_force_on_a_lattice),
        cmocka_unit_test(far_and_odd_sized_bodies_change_nothing_in_a_crowd),
        cmocka_unit_test(a_restored_snapshot_plays_out_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
