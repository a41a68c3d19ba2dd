// What a game hands to the sound device. tests/lua/audio has what a scene can see of it.
#include "sim/sim.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

typedef struct Stage {
    Files *files;
    Sim *sim;
    Voice voices[VOICE_LIMIT];
} Stage;

static int open_stage(void **state) {
    static const EmbeddedFile FILES[] = {{"main.lua", "", 0}, {0}};
    Failure failure;
    Stage *stage = *state = memory_zeroed(sizeof *stage);
    stage->files = files_create((FileSource){.embedded = FILES});
    stage->sim = sim_create(&(SimOptions){.files = stage->files, .main = "main.lua", .threads = 1},
                            &failure);
    return sim_start(stage->sim, 0) ? 0 : 1;
}

static int close_stage(void **state) {
    Stage *stage = *state;
    sim_destroy(stage->sim);
    files_destroy(stage->files);
    free(stage);
    return 0;
}

// Runs a line and then some ticks, and returns the number of voices.
static size_t run(Stage *stage, const char *line, int ticks) {
    assert_true(sim_apply(stage->sim, &(Event){EVENT_EVAL, .text = line}));
    for (int i = 0; i < ticks; i++) assert_true(sim_tick(stage->sim));
    return sim_voices(stage->sim, stage->voices);
}

static void options_and_the_master_volume_reach_the_device(void **state) {
    Stage *stage = *state;
    const char *line = "audio.volume = 0.5\n"
                       "audio.play(audio.synth { frequency = 300, sustain = 2, decay = 0 },\n"
                       "           { volume = 0.6, pitch = 2, pan = -0.25 })";
    assert_int_equal(run(stage, line, 30), 1);
    const Voice *voice = stage->voices;
    assert_near(voice->synth.frequency, 300, 0);
    assert_near(voice->volume, 0.3, 1e-12);
    assert_near(voice->pan, -0.25, 0);
    assert_near(voice->position, 1, 1e-9);
    assert_int_equal(run(stage, "", 31), 0);
}

static void music_crossfades(void **state) {
    Stage *stage = *state;
    run(stage, "audio.music('win')", 10);
    assert_int_equal(run(stage, "audio.music('lose', { fade = 1 })", 15), 2);
    assert_near(stage->voices[0].volume, 0.75, 1e-9);
    assert_near(stage->voices[1].volume, 0.25, 1e-9);
    assert_int_equal(run(stage, "", 45), 1);
    assert_near(stage->voices[0].volume, 1, 1e-9);
}

static void a_sound_shorter_than_a_slow_frame_is_still_listed(void **state) {
    assert_int_equal(run(*state, "audio.play(audio.synth { sustain = 0.01, decay = 0 })", 4), 1);
    assert_int_equal(run(*state, "", 3), 0);
}

static void a_paused_voice_is_silent(void **state) {
    assert_int_equal(run(*state, "voice = audio.play('win'); voice.paused = true", 100), 0);
    assert_int_equal(run(*state, "voice.paused = false", 1), 1);
}

static void a_restart_lets_sounds_ring_out_and_stops_loops(void **state) {
    Stage *stage = *state;
    const char *line = "audio.play('blip', { loop = true })\n"
                       "audio.music('win')\n"
                       "audio.play(audio.synth { frequency = 123, sustain = 1 })\n"
                       "scene.restart()";
    assert_int_equal(run(stage, line, 10), 1);
    assert_near(stage->voices[0].synth.frequency, 123, 0);
    assert_true(sim_apply(stage->sim, &(Event){EVENT_RESTART}));
    assert_int_equal(run(stage, "", 0), 0);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_stage, close_stage)
    const struct CMUnitTest tests[] = {
        TEST(options_and_the_master_volume_reach_the_device),    TEST(music_crossfades),
        TEST(a_sound_shorter_than_a_slow_frame_is_still_listed), TEST(a_paused_voice_is_silent),
        TEST(a_restart_lets_sounds_ring_out_and_stops_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
