#include "base/math/rng.h"
#include "platform/pacer.h"
#include "unit.h"

static void ticks_keep_their_rate_on_any_display(void **state) {
    (void)state;
    const double refreshes[] = {30, 59.94, 60, 75, 144, 240};
    for (int i = 0; i < 6; i++) {
        Pacer pacer = {0};
        Rng rng = rng_seeded(1);
        int ticks = 0, frames = (int)(100 * refreshes[i]);
        for (int frame = 0; frame <= frames; frame++)
            ticks += pacer_advance(&pacer, (frame + rng_range(&rng, -0.4, 0.4)) / refreshes[i],
                                   (PacerRates){60, refreshes[i], 1});
        assert_near(ticks, 6001, 2);
    }
}

static void a_loop_that_wakes_unevenly_still_moves_evenly(void **state) {
    (void)state;
    Pacer pacer = {0};
    Rng rng = rng_seeded(2);
    PacerRates rates = {60, 144, 1};
    double ticks = pacer_advance(&pacer, 0, rates), last = ticks + pacer_alpha(&pacer);
    for (int frame = 1; frame < 1000; frame++) {
        ticks += pacer_advance(&pacer, frame / 144.0 + rng_range(&rng, -0.001, 0.001), rates);
        double shown = ticks + pacer_alpha(&pacer);
        assert_near((shown - last) * 144 / 60, 1, 1e-9); // pixels, at 144 a second
        last = shown;
    }
}

static void a_stall_is_not_caught_up_on(void **state) {
    (void)state;
    Pacer pacer = {0};
    PacerRates rates = {60, 60, 1};
    pacer_advance(&pacer, 0, rates);
    assert_int_equal(pacer_advance(&pacer, 10, rates), 6);
    assert_int_equal(pacer_advance(&pacer, 10 + 1 / 60.0, rates), 1);
}

static void the_loop_sleeps_only_if_the_swap_did_not(void **state) {
    (void)state;
    Pacer pacer = {0};
    PacerRates rates = {60, 60, 1};
    int frames = 0, ticks = 0;
    for (double now = 0; now < 10; frames++) {
        ticks += pacer_advance(&pacer, now, rates);
        now += 1e-4 + pacer_rest(&pacer, now + 1e-4, rates);
    }
    assert_in_range(frames, 600, 630);
    assert_near(ticks, 600, 1);
    assert_near(pacer_rest(&pacer, pacer.frame_start + 1 / 60.0, rates), 0, 0);
}

static void speed_scales_the_ticks(void **state) {
    (void)state;
    Pacer slow = {0}, paused = {0};
    int ticks = 0;
    for (int frame = 0; frame <= 400; frame++) {
        ticks += pacer_advance(&slow, frame / 60.0, (PacerRates){60, 60, 0.25});
        assert_int_equal(pacer_advance(&paused, frame / 60.0, (PacerRates){60, 60, 0}), 0);
    }
    assert_int_equal(ticks, 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_keep_their_rate_on_any_display),
        cmocka_unit_test(a_loop_that_wakes_unevenly_still_moves_evenly),
        cmocka_unit_test(a_stall_is_not_caught_up_on),
        cmocka_unit_test(the_loop_sleeps_only_if_the_swap_did_not),
        cmocka_unit_test(speed_scales_the_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
