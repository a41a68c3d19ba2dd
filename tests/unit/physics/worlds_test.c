// Holds generated worlds to the invariants; see worlds/plan.h.
//
//     physics_worlds_test                    the suite's slice
//     physics_worlds_test FIRST LAST [NAME]  those seeds, with every invariant or the one named
//
// Each failing seed gets a line. The first is then shrunk, and printed as a scene.
#include "worlds/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS_IN_THE_SUITE = 60 };

static void print_verdict(const Plan *plan, const Verdict *verdict) {
    printf("-- Seed %" PRIu64 " breaks \"%s\" at tick %d: %s\n", plan->seed, verdict->broken->name,
           verdict->tick, verdict->message);
    (void)fflush(stdout);
}

// Returns how many fail.
static int run_seeds(uint64_t first, uint64_t last, const Invariant *only) {
    static Plan plan, failing;
    Verdict first_verdict = {0};
    int failures = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        plan_generate(&plan, seed);
        Verdict verdict = trial_run(&plan, only);
        if (!verdict.broken) continue;

        print_verdict(&plan, &verdict);
        if (failures++ > 0) continue;
        failing = plan;
        first_verdict = verdict;
    }
    printf("-- %d of %" PRIu64 " seeds failed.\n", failures, last - first + 1);
    (void)fflush(stdout);

    if (failures > 0) {
        Verdict verdict = plan_shrink(&failing, first_verdict);
        print_verdict(&failing, &verdict);
        plan_print(&failing, stdout);
    }
    return failures;
}

static void generated_worlds_break_no_invariant(void **state) {
    (void)state;
    assert_int_equal(run_seeds(1, SEEDS_IN_THE_SUITE, NULL), 0);
}

// Each has shown a kind of fault that no simpler test does.
static void worlds_that_once_failed_break_no_invariant(void **state) {
    (void)state;
    static const uint64_t SEEDS[] = {
        426,     640,     // a slippery shape rocks for ever under a load
        513,              // a body that is halted in every step sinks through a wall
        9804,             // the solver leaves a bounce to the sweep, which does not make it
        1657,    2313,    // a shape bounces for ever, a little deeper each time
        1436,    3679,    // a bounce of joined shapes adds energy
        2704,    5397,    // a crushed disc is shot out
        4420,             // a halted shape loses momentum
        101693,           // slight bounces sink a disc into a wall, which then shoots it out
        101037,           // a disc that stops within the end of a one-way wall is thrown back
        111706,           // a wall crosses a halted disc whose centre was almost on it
        101027,  103023,  // a shape prises a rope or a rod open
        101566,  104037,  // a squeezed shape is moved from one overlap into another for ever
        100875,  111322,  // a pinched shape rocks faster than a step can follow
        100216,           // a flat frame gives back what its rods had stored
        332655,           // so do the pins of a limb
        200783,           // a heap presses a disc through a wall that its centre is almost on
        300636,  304434,  // a disc that is halted among shapes loses momentum
        320348,  320489,  // a rebound of joined shapes reaches a body that nothing had pushed
        326534,           // the same, through a slack rope
        326805,           // closing joints in a corner opens them further
        202651,  302830,  // a jam of discs throws one out
        204419,           // a press stops, and sets a wedged disc spinning
        101812,  302678,  // a body stands still with a speed
        301481,           // the same, in a world without sleep
        120480,  302506,  // a body is caught between two that are joined
        111889,           // welded shapes that squeeze a disc turn for ever
        200393,           // a flat frame trembles
        102504,  202931,  // without sleep, squeezed bodies twitch with no speed
        900749,           // to hold only some of them in place would open their joints
        911726,           // thin shapes in a full pocket are shaken by corrections alone
        930078,           // a heap trembles in fits
        930520,  933989,  // a concave shape lies across a wall, near a corner
        355578,  924373,  // a crush leaves a concave shape across a wall
        958119,           // a box drifts through a wall
        953620,  364421,  // a disc creeps into a shaken wall, which then shoots it out
        961993,           // rods drag a disc through a wall that its centre is almost on
        966212,           // a ball hops in a wedge, beside a heavier one that sleeps
        976204,           // two walls that have squeezed a disc throw it from one to the other
        972782,           // a ball strikes a limb just as that surges
        985823,           // a body on slack ropes loses its share of a linkage's momentum
        993542,           // three dead balls leap out of a corner
        994112,           // a ball hops between a peg and the bounds
        1023638,          // a limb that is adrift trembles round what it has caught
        1028090,          // a halted disc loses momentum among pushing ones
        1074958,          // six discs rock for ever, and gain only as they turn back
        1151078, 1152579, // a frame of shapes lies stretched over a wall
        1042333, 1147444, // a shape prises a braced frame open
        1303510, 1401032, // a body that rattles against a trembling heap keeps it from being held
        1185623, 1402590, // a disc among shapes gathers speed while it stands against another
    };
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++)
        assert_int_equal(run_seeds(SEEDS[i], SEEDS[i], NULL), 0);
}

static const Invariant *invariant_named(const char *name) {
    for (const Invariant *invariant = INVARIANTS; invariant->name; invariant++)
        if (strcmp(invariant->name, name) == 0) return invariant;
    return NULL;
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_worlds_break_no_invariant),
        cmocka_unit_test(worlds_that_once_failed_break_no_invariant),
    };
    if (count == 1) return cmocka_run_group_tests(tests, NULL, NULL);

    const Invariant *only = count == 4 ? invariant_named(arguments[3]) : NULL;
    if (count != 3 && !only) {
        (void)fputs("usage: physics_worlds_test [FIRST LAST [INVARIANT]]\n", stderr);
        return 2;
    }
    return run_seeds(strtoull(arguments[1], NULL, 10), strtoull(arguments[2], NULL, 10), only) > 0;
}
