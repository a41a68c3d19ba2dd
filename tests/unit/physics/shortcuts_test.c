// Speculative batches, the pair cache and the clear room save time, and must change nothing.
#include "lab.h"
#include "physics/world/clear_room.h"
#include "physics/world/piece.h"

#include <stdlib.h>

enum { GAS = 400, SIDE = 450, PILE = 600 };

// Of several sizes and speeds, with a few whose bounces are not plain.
static void add_gas(Lab *lab, uint64_t seed) {
    lab_segment(lab, (Vec2){0, 0}, (Vec2){SIDE, 0});
    lab_segment(lab, (Vec2){0, SIDE}, (Vec2){SIDE, SIDE});
    lab_segment(lab, (Vec2){0, 0}, (Vec2){0, SIDE});
    lab_segment(lab, (Vec2){SIDE, 0}, (Vec2){SIDE, SIDE});
    for (int i = 0; i < GAS; i++) {
        double radius = i < 30 && seed % 2 ? lab_random(lab, 12, 22) : lab_random(lab, 3, 6);
        BodyDef def = elastic_ball_at(0, 0, radius);
        if (i % 50 == 1) def.flags |= BODY_REPORTS;
        lab_scatter(lab, def, SIDE, i % 100 == 2 ? 3000 : 300);
    }
}

// Closes both labs, which hold the same scene.
static void compare_with_strict_order(Lab *batched, Lab *strict, int ticks) {
    physics_workspace_use_speculation(strict->workspace, false);

    for (int tick = 0; tick < ticks; tick++) {
        lab_run(batched, 1);
        lab_run(strict, 1);

        uint32_t bounces = physics_stats(strict->workspace).bounces;
        assert_true(bounces > 0);
        assert_int_equal(physics_stats(batched->workspace).bounces, bounces);
        assert_int_equal(batched->hits, strict->hits);
        assert_memory_equal(batched->world->bodies, strict->world->bodies,
                            strict->world->details.limit * sizeof(Body));
    }

    lab_close(batched);
    lab_close(strict);
}

static void speculative_batches_give_the_bits_of_the_strict_order(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 8) {
        double gravity = seed & 2 ? 50 : 0;
        Lab batched = lab_open(seed, gravity);
        Lab strict = lab_open(seed, gravity);
        physics_workspace_use_wide_lanes(batched.workspace, seed & 4);
        add_gas(&batched, seed);
        add_gas(&strict, seed);

        compare_with_strict_order(&batched, &strict, 60);
    }
}

// Enough bodies for the sweep to run in bands. They are of one size and slow, so that no search
// reaches past the edge of a band, where the two orders may differ.
static void add_lattice(Lab *lab) {
    enum { COLUMNS = 170, SPACING = 11 };
    lab_bounds(lab, COLUMNS * SPACING, COLUMNS * SPACING);
    for (int row = 0; row < COLUMNS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            BodyDef def = elastic_ball_at((column + 0.5) * SPACING, (row + 0.5) * SPACING, 4);
            def.velocity.x = lab_random(lab, -120, 120);
            def.velocity.y = lab_random(lab, -120, 120);
            lab_add(lab, def);
        }
    }
}

static void speculative_batches_change_nothing_within_bands(void **state) {
    (void)state;
    Lab batched = lab_open(1, 0);
    Lab strict = lab_open(1, 0);
    add_lattice(&batched);
    add_lattice(&strict);

    compare_with_strict_order(&batched, &strict, 8);
}

static void a_gas_never_overlaps(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 4) {
        Lab lab = lab_open(seed, seed & 2 ? 50 : 0);
        add_gas(&lab, seed);
        for (int tick = 0; tick < 20; tick++) {
            lab_run(&lab, 1);
            assert_below(lab_overlaps(&lab).most, 1e-9);
        }
        lab_close(&lab);
    }
}

static void stir(Lab *lab) {
    BodyId body = lab_next(lab, (uint32_t)lab_random(lab, 0, PILE / 2.0));
    Vec2 place = {lab_random(lab, 20, 580), lab_random(lab, 100, 180)};
    switch ((int)lab_random(lab, 0, 8)) {
    case 0: body_remove(lab->world, body); break;
    case 1: lab_add(lab, ball_at(place.x, place.y, lab_random(lab, 2, 9))); break;
    case 2: body_set_position(lab->world, body, place); break;
    case 3: body_set_number(lab->world, body, BODY_RADIUS, lab_random(lab, 4, 5.2)); break;
    case 4: body_set_flag(lab->world, body, BODY_FIXED, true); break;
    default: break;
    }
}

// `bodies` are as the step found them.
static void check_pair_cache(const World *world, const Body *bodies) {
    const PairCache *known = &world->pair_cache;
    uint32_t next = 0;
    for (uint32_t a = 0; a < world->details.limit; a++) {
        for (uint32_t b = a + 1; b < world->details.limit; b++) {
            bool listed =
                next < known->count && known->pairs[next].a == a && known->pairs[next].b == b;
            bool solid = bodies[a].flags & bodies[b].flags & BODY_SOLID;
            double reach = 1.1 * (bodies[a].radius + bodies[b].radius);
            bool near =
                vec2_length2(vec2_sub(bodies[a].position, bodies[b].position)) < reach * reach;
            if (listed ? !solid : solid && near) fail_msg("%u and %u", a, b);
            next += listed;
        }
    }
    assert_int_equal(next, known->count);
}

static void a_stirred_pile_knows_all_its_neighbours(void **state) {
    (void)state;
    FOR_EACH_SEED(seed, 2) {
        Lab lab = lab_open(seed, 300);
        lab_set_sleep(&lab, false);
        lab_bounds(&lab, 605, 300);
        for (int i = 0; i < PILE; i++) {
            int row = i / 60;
            BodyDef def = ball_at(5 + 10 * (i % 60) + 5 * (row % 2), 295 - 8.67 * row, 5);
            def.bounce = 0;
            lab_add(&lab, def);
        }
        int checked = 0;
        Body *before = calloc(2 * PILE, sizeof *before);
        for (int tick = 0; tick < 90; tick++) {
            if (tick > 10) stir(&lab);
            memcpy(before, lab.world->bodies, lab.world->details.limit * sizeof *before);
            lab_run(&lab, 1);
            if (!lab.world->pair_cache.valid) continue;
            check_pair_cache(lab.world, before);
            checked++;
        }
        assert_in_range(checked, 30, 90);
        free(before);
        lab_close(&lab);
    }
}

// A loop, a box or a segment, which is turned, and moves and spins. Returns its top speed.
static double add_moving_wall(Lab *lab, WallShape shape) {
    double half = lab_random(lab, 50, 400);
    WallDef def = wall_defaults();
    def.position = (Vec2){lab_random(lab, -200, 200), lab_random(lab, -200, 200)};
    def.velocity = (Vec2){lab_random(lab, -300, 300), lab_random(lab, -300, 300)};
    def.angle = lab_random(lab, 0, MATHS_TAU);
    def.spin = lab_random(lab, -3, 3);
    def.radius = lab_random(lab, 0, 10);

    Vec2 corners[] = {{-half, -half}, {half, -0.9 * half}, {half, half}, {-half, half}};
    wall_create(lab->world, &def, shape, corners, shape == WALL_LOOP ? 4 : 2);
    return vec2_length(def.velocity) + fabs(def.spin) * half * sqrt(2);
}

static double distance_to_walls(const World *world, Vec2 point, double time) {
    double least = INFINITY;
    for (uint32_t wall = 0; wall < world->walls.limit; wall++)
        for (uint32_t piece = 0; piece < piece_count(world_wall(world, wall)); piece++)
            least = fmin(least, piece_face(world, wall, piece, point, time).distance);
    return least;
}

static void no_wall_reaches_into_the_clear_room(void **state) {
    (void)state;
    int outside_the_box = 0;
    FOR_EACH_SEED(seed, 200) {
        Lab lab = lab_open(seed, 0);
        double top_speed = add_moving_wall(&lab, WALL_LOOP);
        if (seed & 1) top_speed = fmax(top_speed, add_moving_wall(&lab, WALL_BOX));
        if (seed & 2) top_speed = fmax(top_speed, add_moving_wall(&lab, WALL_CHAIN));
        ClearRoom room;
        clear_room_find(&room, lab.world, box_around((Vec2){0, 0}, 300), TICK, top_speed * TICK);

        for (int i = 0; i < 500; i++) {
            Vec2 center = {lab_random(&lab, -500, 500), lab_random(&lab, -500, 500)};
            double radius = lab_random(&lab, 0.1, 5);
            if (!clear_room_contains(&room, box_around(center, radius))) continue;

            assert_true(distance_to_walls(lab.world, center, lab_random(&lab, 0, TICK)) > radius);
            outside_the_box += !box_contains(room.box, box_around(center, radius));
        }
        lab_close(&lab);
    }
    assert_true(outside_the_box > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speculative_batches_give_the_bits_of_the_strict_order),
        cmocka_unit_test(speculative_batches_change_nothing_within_bands),
        cmocka_unit_test(a_gas_never_overlaps),
        cmocka_unit_test(a_stirred_pile_knows_all_its_neighbours),
        cmocka_unit_test(no_wall_reaches_into_the_clear_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
