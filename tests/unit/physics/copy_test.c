// A copy of a world must hold all of it, and share none of it.
#include "physics/world/workspace.h"
#include "worlds/trial.h"

#include <string.h>

enum { SEEDS = 30, TICKS_COMPARED = 20, TICKS_BETWEEN_COPIES = 50, COPIES = 3 };

// An invariant is given nothing but its trial.
static Lab twin;        // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static int copies_made; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// Wipes a world's heap for as long as the copy is used, which would break anything shared.
static void step_copy_alone(Trial *trial, uint64_t hashes[TICKS_COMPARED]) {
    Buffer snapshot = {0};
    heap_save(trial->lab.heap, &snapshot);
    heap_reset(trial->lab.heap);
    memset(heap_alloc(trial->lab.heap, snapshot.size), 0xff, snapshot.size);

    for (int tick = 0; tick < TICKS_COMPARED; tick++) {
        lab_run(&twin, 1);
        hashes[tick] = lab_hash(&twin);
    }
    heap_restore(trial->lab.heap, snapshot.data, snapshot.size);
    buffer_free(&snapshot);
}

static bool copy_has_the_same_future(Trial *trial) {
    if (trial->tick % TICKS_BETWEEN_COPIES != TICKS_BETWEEN_COPIES - 1) return true;
    copies_made++;

    heap_reset(twin.heap);
    twin.world = physics_copy(trial->lab.world, twin.heap, twin.workspace);
    if (heap_used(twin.heap) != heap_used(trial->lab.heap))
        return trial_fail(trial, "physics/world/copy.c leaves out a block of the heap");

    uint64_t hashes[TICKS_COMPARED];
    twin.hits = twin.leaves = trial->lab.hits = trial->lab.leaves = 0;
    step_copy_alone(trial, hashes);
    for (int tick = 0; tick < TICKS_COMPARED; tick++) {
        lab_run(&trial->lab, 1);
        if (lab_hash(&trial->lab) != hashes[tick])
            return trial_fail(trial, "the copy differs after %d steps", tick + 1);
    }
    return (twin.hits == trial->lab.hits && twin.leaves == trial->lab.leaves) ||
           trial_fail(trial, "the copy has other touches");
}

static void a_copy_of_a_generated_world_has_the_same_future(void **state) {
    (void)state;
    static Plan plan;
    twin = lab_open(1, 0);
    FOR_EACH_SEED(seed, SEEDS) {
        plan_generate(&plan, seed);
        if (plan.ticks > COPIES * TICKS_BETWEEN_COPIES) plan.ticks = COPIES * TICKS_BETWEEN_COPIES;
        for (int i = 0; i < plan.body_count; i += 3) plan.bodies[i].def.flags |= BODY_REPORTS;

        Verdict verdict = trial_run(&plan, &(Invariant){"copies", copy_has_the_same_future});
        if (verdict.broken) fail_msg("seed %d: %s", (int)seed, verdict.message);
    }
    assert_true(copies_made >= SEEDS);
    lab_close(&twin);
}

static void a_copy_that_is_refused_memory_is_null(void **state) {
    (void)state;
    Lab lab = lab_open(1, 900);
    lab_bounds(&lab, 200, 200);
    BodyDef def = ball_at(0, 0, 20);
    def.damping = 1;
    for (int i = 0; i < 8; i++) lab_scatter(&lab, def, 200, 0);
    lab_run(&lab, 60);

    Lab other = lab_open(1, 0);
    other.world = NULL;
    uint64_t granted = 0;
    for (; !other.world; granted++) {
        heap_reset(other.heap);
        heap_inject_failures(other.heap, granted, 1);
        other.world = physics_copy(lab.world, other.heap, other.workspace);
    }
    assert_true(granted > 8);
    assert_int_equal(lab_hash(&other), lab_hash(&lab));
    lab_close(&other);
    lab_close(&lab);
}

// New state that no generated world uses yet would pass the tests above. So when one of these
// fails, see that physics/world/copy.c copies whatever the new member points to, or whatever a step
// needs of it in the Workspace, and then give the new size here.
static void no_struct_has_grown_unnoticed(void **state) {
    (void)state;
    if (sizeof(void *) != 8) skip();
    assert_int_equal(sizeof(World), 528);
    assert_int_equal(sizeof(BodyDetail), 80);
    assert_int_equal(sizeof(BodyExtra), 240);
    assert_int_equal(sizeof(Wall), 200);
    assert_int_equal(sizeof(Workspace), 3248);
    assert_int_equal(sizeof(Joint), 304);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_of_a_generated_world_has_the_same_future),
        cmocka_unit_test(a_copy_that_is_refused_memory_is_null),
        cmocka_unit_test(no_struct_has_grown_unnoticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
