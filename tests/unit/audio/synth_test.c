#include "base/math/rng.h"
#include "listen.h"

#include <math.h>
#include <stdlib.h>

static Synth steady(Wave wave, double hertz) {
    return (Synth){wave, hertz, .sustain = 1, .duty = 0.5, .volume = 1};
}

static const Listener *play(Listener *listener, Synth synth) {
    Voice voice = synth_voice(synth);
    listen_to(listener, &voice, 1, 1.1, 1);
    return listener;
}

static double level_of(Listener *listener, Synth synth) {
    return heard_level(play(listener, synth), LEFT, 0.1, 0.9);
}

static void waves_have_their_pitch_length_and_power(void **state) {
    static const double POWERS[] = {1, 1.0 / 3, 1.0 / 3, 1.0 / 2};
    double sine = level_of(*state, steady(WAVE_SINE, 220));
    for (Wave wave = WAVE_SQUARE; wave <= WAVE_SINE; wave++) {
        double level = level_of(*state, steady(wave, 220));
        assert_near(level / sine, sqrt(2 * POWERS[wave]), 0.02);
        assert_near(heard_hertz(*state, LEFT, 0.1, 0.9), 220, 0.1);
        assert_near(heard_length(*state), 1, 0.003);
    }
}

static void pitch_slides_jumps_and_starts_again(void **state) {
    Synth synth = steady(WAVE_SINE, 500);
    synth.slide = 2;
    assert_near(heard_hertz(play(*state, synth), LEFT, 0.49, 0.51), 1000, 5);

    synth = steady(WAVE_SINE, 200);
    synth.jump = 12;
    synth.jump_time = 0.1;
    synth.jumps = 2;
    synth.retrigger = 0.5;
    play(*state, synth);
    static const double EXPECTED[] = {200, 400, 800, 800, 800, 200, 400};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++)
        assert_near(heard_hertz(*state, LEFT, 0.1 * i + 0.01, 0.1 * i + 0.09), EXPECTED[i], 0.5);
}

// At its cutoff, each pole passes half the power.
static void filters_cut_where_they_are_set(void **state) {
    Synth synth = steady(WAVE_SINE, 1000);
    double open = level_of(*state, synth);
    synth.lowpass = 1000;
    assert_near(level_of(*state, synth) / open, 0.5, 0.005);
    synth.highpass = 1000;
    assert_near(level_of(*state, synth) / open, 0.5 * sqrt(0.5), 0.005);
}

// Returns the loudest sample, having checked that the sound repeats and does not click.
static int render_peak(const Synth *synth) {
    size_t frames = synth_frames(synth);
    int16_t *samples = memory_zeroed(2 * frames * sizeof *samples);
    synth_render(synth, samples);
    synth_render(synth, samples + frames);
    assert_memory_equal(samples, samples + frames, frames * sizeof *samples);
    assert_true(samples[0] == 0 && samples[frames - 1] == 0);
    int peak = 0;
    for (size_t i = 0; i < frames; i++) peak = abs(samples[i]) > peak ? abs(samples[i]) : peak;
    free(samples);
    return peak;
}

static void presets_are_in_range_audible_and_unclipped(void **state) {
    (void)state;
    for (const SynthPreset *preset = SYNTH_PRESETS; preset->name; preset++) {
        for (const SynthField *field = SYNTH_FIELDS; field->name; field++) {
            double value = synth_get(&preset->synth, field);
            assert_true(value >= field->low && value <= field->high);
        }
        assert_in_range(render_peak(&preset->synth), INT16_MAX / 8, INT16_MAX - 1);
    }
}

static void any_settings_render_and_each_one_counts_in_the_hash(void **state) {
    (void)state;
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 100; i++) {
        Synth synth = {.wave = (Wave)(i % WAVE_COUNT)};
        for (const SynthField *field = SYNTH_FIELDS; field->name; field++) {
            double choices[] = {field->low, field->high, rng_range(&rng, field->low, field->high)};
            double value = choices[rng_integer(&rng, 0, 2)];
            uint64_t before = synth_hash(&synth);
            synth_set(&synth, field, value);
            assert_int_equal(synth_hash(&synth) == before, value == 0);
        }
        synth.attack /= 200;
        synth.sustain /= 200;
        synth.decay /= 200;
        int peak = render_peak(&synth);
        if (synth.volume == 0) assert_int_equal(peak, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_have_their_pitch_length_and_power),
        cmocka_unit_test(pitch_slides_jumps_and_starts_again),
        cmocka_unit_test(filters_cut_where_they_are_set),
        cmocka_unit_test(presets_are_in_range_audible_and_unclipped),
        cmocka_unit_test(any_settings_render_and_each_one_counts_in_the_hash),
    };
    return cmocka_run_group_tests(tests, listener_setup, listener_teardown);
}
