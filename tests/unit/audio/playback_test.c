#include "base/math/maths.h"
#include "listen.h"

#include <stdlib.h>
#include <string.h>

enum { WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16, OGG = SF_FORMAT_OGG | SF_FORMAT_VORBIS };

static void discard(Listener *listener, Blob blob) {
    audio_reset(listener->audio);
    free((char *)blob.data);
}

// Until the wave stops moving, since newer versions of OpenAL hold a sound's last sample a while.
static double tone_length(const Listener *listener) {
    double end = heard_length(listener), moment = 1.0 / RATE;
    while (heard_step(listener, LEFT, end - 2 * moment, end) < 0.005) end -= moment;
    return end;
}

static void every_format_plays_at_its_pitch_and_length(void **state) {
    static const Tone TONES[] = {
        {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 8000, 1, 0.5, 440},
        {WAV, 22050, 2, 0.5, 440},
        {WAV, 12345, 1, 0.3, 1000},
        {SF_FORMAT_WAV | SF_FORMAT_PCM_24, 96000, 2, 0.5, 440},
        {SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, 192000, 1, 0.25, 440},
        {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 48000, 1, 0.5, 440},
        {OGG, 44100, 2, 0.5, 440},
        {SF_FORMAT_OGG | SF_FORMAT_OPUS, 48000, 1, 0.5, 440},
        {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 44100, 2, 0.5, 440},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44100, 2, 0.5, 440},
        // Long enough to be streamed.
        {OGG, 22050, 1, 4.5, 440},
        {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 16000, 2, 4.5, 440},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 22050, 1, 4.5, 440},
    };
    for (const Tone *tone = TONES; tone < TONES + COUNT_OF(TONES); tone++) {
        Blob blob = tone_file(*tone);
        Voice voice = file_voice(&blob);
        assert_near(voice.length, tone->seconds, 1.0 / tone->rate);
        listen_to(*state, &voice, 1, tone->seconds + 0.2, 1);
        assert_near(tone_length(*state), tone->seconds, 0.003);
        assert_near(heard_hertz(*state, LEFT, 0.02, tone->seconds - 0.02), tone->hertz, 0.5);
        // A stereo file keeps its level, which for this sine is sqrt(1/8).
        if (tone->channels == 2)
            assert_near(heard_level(*state, RIGHT, 0.05, 0.45), sqrt(0.125), 0.02);
        discard(*state, blob);
    }
}

static void pitch_and_game_speed_both_scale_time(void **state) {
    Blob blob = tone_file((Tone){WAV, 44100, 1, 0.6, 400});
    Voice voice = file_voice(&blob);
    voice.pitch = 3;
    listen_to(*state, &voice, 1, 0.6, 0.5);
    assert_near(heard_hertz(*state, LEFT, 0.02, 0.38), 600, 0.5);
    assert_near(heard_length(*state), 0.4, 0.003);
    discard(*state, blob);
}

static Vec2 levels(Listener *listener, Voice *voice, double volume, double pan) {
    voice->volume = volume;
    voice->pan = pan;
    listen_to(listener, voice, 1, 0.2, 1);
    return (Vec2){heard_level(listener, LEFT, 0.1, 0.2), heard_level(listener, RIGHT, 0.1, 0.2)};
}

static void volume_and_pan_follow_a_playing_voice(void **state) {
    for (int channels = 1; channels <= 2; channels++) {
        Blob blob = tone_file((Tone){WAV, 48000, channels, 2, 400});
        Voice voice = file_voice(&blob);
        Vec2 center = levels(*state, &voice, 0.5, 0);
        assert_near(center.x / center.y, 1, 0.01);
        assert_near(levels(*state, &voice, 0.125, 0).x / center.x, 0.25, 0.01);
        assert_near(levels(*state, &voice, 1.5, 0).x / center.x, 3, 0.03);

        Vec2 left = levels(*state, &voice, 0.5, -1);
        Vec2 right = levels(*state, &voice, 0.5, 1);
        Vec2 between = levels(*state, &voice, 0.5, 0.5);
        assert_true(left.x > center.x && left.y < left.x / 100);
        assert_true(right.y > center.y && right.x < right.y / 100);
        assert_true(between.x > right.x && between.x < center.x && between.y > center.y);
        discard(*state, blob);
    }
}

static void loops_have_no_seam(void **state) {
    static const double LENGTHS[] = {0.25, 4.3};
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++) {
        Blob blob = tone_file((Tone){WAV, 48000, 2, LENGTHS[i], 400});
        Voice voice = file_voice(&blob);
        voice.loop = true;
        listen_to(*state, &voice, 1, 5, 1);
        assert_near(heard_hertz(*state, LEFT, 0.1, 5), 400, 0.01);
        // No step is steeper than the sine's own.
        assert_near(heard_step(*state, LEFT, 0.1, 5), 0.5 * MATHS_TAU * 400 / RATE, 0.001);
        listen_to(*state, NULL, 0, 0.2, 1);
        assert_near(heard_level(*state, LEFT, 0.05, 0.2), 0, 1e-6);
        discard(*state, blob);
    }
}

static double hertz_next(Listener *listener, Voice *voice) {
    listen_to(listener, voice, 1, 0.3, 1);
    return heard_hertz(listener, LEFT, 0.05, 0.3);
}

// The tone says which second of the file is playing.
static void pause_rewind_and_seek_land_where_the_voice_is(void **state) {
    for (int seconds = 3; seconds <= 5; seconds += 2) {
        Blob blob = tone_file((Tone){OGG, 16000, 1, seconds, 300, 100});
        Voice voice = file_voice(&blob);
        voice.position = 2.1;
        assert_near(hertz_next(*state, &voice), 500, 1);
        listen_to(*state, &voice, 1, 1, 0);
        assert_near(heard_level(*state, LEFT, 0.05, 1), 0, 1e-6);
        assert_near(hertz_next(*state, &voice), 500, 1);
        voice.position = 0.2;
        assert_near(hertz_next(*state, &voice), 300, 1);
        voice.loop = true;
        voice.position = 7 * seconds + 1.5;
        assert_near(hertz_next(*state, &voice), 400, 1);
        discard(*state, blob);
    }
}

static void a_starved_stream_carries_on(void **state) {
    Listener *listener = *state;
    Blob blob = tone_file((Tone){WAV, 8000, 1, 5, 300, 100});
    Voice voice = file_voice(&blob);
    assert_near(hertz_next(listener, &voice), 300, 1);
    for (int i = 0; i < 180; i++)
        device_render(listener->device, listener->heard.items, TICK_FRAMES);
    assert_near(hertz_next(listener, &voice), 400, 1);
    discard(listener, blob);
}

static void a_sound_seen_on_one_frame_plays_whole(void **state) {
    Voice voice = synth_voice((Synth){WAVE_SINE, 1000, .sustain = 0.1, .volume = 1});
    voice.position = 0.05;
    audio_update(((Listener *)*state)->audio, &voice, 1, 1);
    listen_to(*state, NULL, 0, 0.2, 1);
    assert_near(heard_length(*state), 0.1, 0.003);
}

static void every_voice_is_heard_however_many_came_before(void **state) {
    Synth hum = {WAVE_SINE, 200, .sustain = 0.5, .volume = 1};
    Voice voices[VOICE_LIMIT];
    // More different sounds than are kept decoded.
    for (uint32_t i = 0; i < 10 * VOICE_LIMIT; i++) {
        Voice *voice = &voices[i % VOICE_LIMIT];
        *voice = synth_voice((Synth){WAVE_SINE, 100 + i, .sustain = 0.01});
        voice->id = i + 1;
        audio_update(((Listener *)*state)->audio, voices, i % VOICE_LIMIT + 1, 1);
    }
    double level[2];
    for (int all = 0; all < 2; all++) {
        for (uint32_t i = 0; i < VOICE_LIMIT; i++) {
            voices[i] = synth_voice(hum);
            voices[i].id = i + 1;
            voices[i].volume = 0.01;
        }
        listen_to(*state, voices, all ? VOICE_LIMIT : 1, 0.3, 1);
        level[all] = heard_level(*state, LEFT, 0.1, 0.3);
    }
    assert_near(level[1] / level[0], VOICE_LIMIT, 0.1);
}

static void loud_voices_together_stay_within_full_scale(void **state) {
    Listener *listener = *state;
    Voice voices[8];
    for (uint32_t i = 0; i < COUNT_OF(voices); i++) {
        voices[i] = synth_voice((Synth){WAVE_SINE, 200, .sustain = 0.5, .volume = 1});
        voices[i].id = i + 1;
        voices[i].volume = VOICE_LOUDEST;
    }
    listen_to(listener, voices, COUNT_OF(voices), 0.3, 1);
    float peak = 0;
    for (size_t i = 0; i < listener->heard.count; i++)
        peak = fmaxf(peak, fabsf(listener->heard.items[i]));
    assert_true(peak > 0.5 && peak <= 1.001);
}

static void without_a_device_there_is_one_message(void **state) {
    (void)state;
    Failure failure;
    Audio *audio = audio_open(&failure);
    assert_null(audio);
    assert_contains(failure.message, "no sound device");
    Voice voice = synth_voice(SYNTH_DEFAULT);
    audio_update(audio, &voice, 1, 1);
    audio_close(audio);
}

#define HEARD(test) cmocka_unit_test_setup_teardown(test, listener_setup, listener_teardown)

int main(void) {
    // The only driver left writes to a file, and has none to write to.
    setenv("ALSOFT_DRIVERS", "wave", true);
    const struct CMUnitTest tests[] = {
        HEARD(every_format_plays_at_its_pitch_and_length),
        HEARD(pitch_and_game_speed_both_scale_time),
        HEARD(volume_and_pan_follow_a_playing_voice),
        HEARD(loops_have_no_seam),
        HEARD(pause_rewind_and_seek_land_where_the_voice_is),
        HEARD(a_starved_stream_carries_on),
        HEARD(a_sound_seen_on_one_frame_plays_whole),
        HEARD(every_voice_is_heard_however_many_came_before),
        HEARD(loud_voices_together_stay_within_full_scale),
        cmocka_unit_test(without_a_device_there_is_one_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
