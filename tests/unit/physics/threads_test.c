// One result, whatever the number of threads and the instruction set.
#include "lab.h"

// Enough for the sweep to be taken in bands, and for threads to share a pile.
enum { MANY = 26 * 1000, COLUMNS = 160, ROWS = 112 };

typedef void Scene(Lab *lab);

static void add_lattice(Lab *lab, int count, BodyDef def, double spacing, double speed) {
    for (int i = 0; i < count; i++) {
        int row = i / COLUMNS;
        def.position = (Vec2){spacing * (i % COLUMNS + 0.5), spacing * (row + 0.5)};
        def.radius = lab_random(lab, 4, 5);
        def.velocity.x = lab_random(lab, -speed, speed);
        def.velocity.y = lab_random(lab, -speed, speed);
        lab_add(lab, def);
    }
}

static void gas(Lab *lab) {
    lab_bounds(lab, 12 * COLUMNS, 12.0 * MANY / COLUMNS + 300);
    add_lattice(lab, MANY, elastic_ball_at(0, 0, 1), 12, 150);
}

static void gas_under_fire(Lab *lab) {
    gas(lab);
    for (int i = 0; i < 20; i++) {
        BodyDef def = elastic_ball_at(50 + 90 * i, 12.0 * MANY / COLUMNS + 100, i % 2 ? 2 : 40);
        def.velocity.y = i % 2 ? -9000 : -1000;
        def.flags |= BODY_REPORTS;
        lab_add(lab, def);
    }
}

static void pile(Lab *lab) {
    lab_bounds(lab, 9 * COLUMNS, 9 * ROWS);
    add_lattice(lab, ROWS * COLUMNS, ball_at(0, 0, 1), 9, 20);
    for (uint32_t i = 0; i < ROWS * COLUMNS; i += 97)
        body_set_flag(lab->world, body_at_index(lab->world, i), i % 2 ? BODY_FIXED : BODY_REPORTS,
                      true);
}

static void galaxy(Lab *lab) {
    BodyDef def = ball_at(0, 0, 1);
    def.flags = BODY_ATTRACTS;
    add_lattice(lab, 20 * COLUMNS, def, 5, 20);
}

static uint64_t hash_after(Scene *scene, double gravity, int threads, bool wide) {
    Lab lab = lab_open_with_threads(1, gravity, threads);
    physics_workspace_use_wide_lanes(lab.workspace, wide);
    scene(&lab);
    Hasher hasher = {0};
    for (int tick = 0; tick < 3; tick++) {
        lab_step(&lab);
        for (Touch touch; physics_next_touch(lab.world, &touch);)
            hash_integer(&hasher, (uint64_t)touch.a.body.index << 32 | touch.b.body.index);
    }
    physics_hash(lab.world, &hasher);
    lab_close(&lab);
    return hasher.value;
}

static void check(Scene *scene, double gravity) {
    uint64_t hash = hash_after(scene, gravity, 1, true);
    assert_int_equal(hash_after(scene, gravity, 2, true), hash);
    assert_int_equal(hash_after(scene, gravity, 5, false), hash);
}

static void a_gas_has_one_hash(void **state) {
    (void)state;
    check(gas_under_fire, 0);
}

static void a_pile_has_one_hash(void **state) {
    (void)state;
    check(pile, 500);
}

static void a_galaxy_has_one_hash(void **state) {
    (void)state;
    check(galaxy, 0);
}

static void bands_keep_energy_and_let_nothing_sink_far(void **state) {
    (void)state;
    Lab lab = lab_open_with_threads(1, 0, 2);
    gas(&lab);
    double energy = lab_energy(&lab);
    lab_run(&lab, 8);
    assert_near(lab_energy(&lab) / energy, 1, 1e-4);
    assert_below(lab_overlaps(&lab).most, 0.5);
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gas_has_one_hash),
        cmocka_unit_test(a_pile_has_one_hash),
        cmocka_unit_test(a_galaxy_has_one_hash),
        cmocka_unit_test(bands_keep_energy_and_let_nothing_sink_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
