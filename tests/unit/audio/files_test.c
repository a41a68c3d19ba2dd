#include "assets/sound_reader.h"
#include "base/math/rng.h"
#include "listen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16, FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16 };
enum { OGG = SF_FORMAT_OGG | SF_FORMAT_VORBIS, MP3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III };

static void assert_refused(Blob blob, const char *reason) {
    Failure failure;
    double length = 0;
    assert_false(sound_probe(&blob, &length, &failure));
    if (!strstr(failure.message, blob.path) || !strstr(failure.message, reason))
        fail_msg("\"%s\" does not say \"%s\"", failure.message, reason);
    free((char *)blob.data);
}

static Blob halved(Blob blob) {
    blob.size /= 2;
    return blob;
}

static void what_cannot_be_played_is_refused_by_name(void **state) {
    (void)state;
    assert_refused((Blob){1, "empty.wav", memory_copy_text(""), 0}, "not a WAV");
    assert_refused((Blob){1, "a.ogg", memory_copy_text("fLaC and no more"), 16}, "damaged");
    assert_refused(tone_file((Tone){SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 8000, 1, 0.1}), "not a WAV");
    assert_refused(tone_file((Tone){WAV, 8000, 1, 0}), "no sound");
    assert_refused(tone_file((Tone){WAV, 8000, 6, 0.1}), "6 channels");
    assert_refused(tone_file((Tone){WAV, 500, 1, 0.1}), "500 Hz");
    assert_refused(tone_file((Tone){FLAC, 1000, 1, 3601}), "60 minutes");
    assert_refused(halved(tone_file((Tone){WAV, 8000, 1, 1, 440})), "cut short");
    assert_refused(halved(tone_file((Tone){FLAC, 8000, 1, 3, 440})), "cut short");
    assert_refused(halved(tone_file((Tone){OGG, 44100, 2, 4, 440, 300})), "cut short");
}

static void float_samples_out_of_range_are_clipped(void **state) {
    (void)state;
    static const float WILD[] = {3, -3, NAN, 0.5F};
    static const int16_t EXPECTED[] = {INT16_MAX, INT16_MIN, 0, 16384};
    Blob blob = tone_file((Tone){SF_FORMAT_WAV | SF_FORMAT_FLOAT, 4000, 1, 0.001});
    memcpy((char *)blob.data + blob.size - sizeof WILD, WILD, sizeof WILD);

    Failure failure;
    SoundFormat format;
    int16_t samples[8];
    SoundReader *reader = sound_open(&blob, &format, &failure);
    assert_int_equal(sound_read(reader, samples, COUNT_OF(samples)), 4);
    assert_memory_equal(samples, EXPECTED, sizeof EXPECTED);
    sound_close(reader);
    free((char *)blob.data);
}

static void a_corrupted_file_is_refused_or_plays_within_range(void **state) {
    Listener *listener = *state;
    static const int FORMATS[] = {WAV, FLAC, OGG};
    Rng rng = rng_seeded(1);
    for (size_t i = 0; i < 90; i++) {
        Blob blob = tone_file((Tone){FORMATS[i % COUNT_OF(FORMATS)], 8000, 1, 0.2, 440});
        int64_t reach = i % 2 ? 48 : (int64_t)blob.size - 1;
        ((char *)blob.data)[rng_integer(&rng, 4, reach)] = (char)rng_next(&rng);

        Failure failure;
        Voice voice = {.id = 1, .file = &blob, .volume = 1, .pitch = 1, .loop = true};
        if (sound_probe(&blob, &voice.length, &failure)) {
            listen_to(listener, &voice, 1, 0.1, 1);
            assert_true(heard_level(listener, LEFT, 0, 0.1) <= 1);
        } else {
            assert_contains(failure.message, blob.path);
        }
        audio_reset(listener->audio);
        free((char *)blob.data);
    }
}

static double length_of(const Blob *blob) {
    return file_voice(blob).length;
}

// libsndfile encodes at a variable bit rate, with a Xing tag in a first frame of its own.
static Blob mp3_without_xing(int rate, int channels, const char *before, size_t size) {
    Blob whole = tone_file((Tone){MP3, rate, channels, 3, 440, 900});
    size_t second = 40;
    while (memcmp(whole.data + second, whole.data, 2) != 0) second++;

    Buffer bytes = {0};
    buffer_append(&bytes, before, size);
    buffer_append(&bytes, whole.data + second, whole.size - second);
    free((char *)whole.data);
    return (Blob){1, "bare.mp3", bytes.data, bytes.size};
}

// An encoder adds up to 1,105 samples of delay, and fills up its last frame.
static void an_mp3_that_states_no_length_plays_to_its_end(void **state) {
    static const char TAG[] = "ID3\4\0\0\0\0\0\4\xFF\xFB\x90\0";
    static const int RATES[] = {44100, 48000, 22050, 8000};
    for (size_t i = 0; i < COUNT_OF(RATES); i++) {
        Blob blob = mp3_without_xing(RATES[i], 1 + i % 2, TAG, i < 2 ? 0 : sizeof TAG - 1);
        double extra = (length_of(&blob) - 3) * RATES[i];
        assert_true(extra >= 0 && extra <= 1105 + 2 * 1152);

        Voice voice = file_voice(&blob);
        listen_to(*state, &voice, 1, 3.5, 1);
        assert_true(fabs(heard_hertz(*state, LEFT, 2.3, 2.9) - (440 + 2 * 900)) < 10);
        audio_reset(((Listener *)*state)->audio);
        free((char *)blob.data);
    }
}

// As an encoder leaves it in a pipe: STREAMINFO has no count of samples, and no MD5 sum.
static Blob piped_flac(double seconds) {
    Blob blob = tone_file((Tone){FLAC, 8000, 2, seconds, 440, 10});
    memset((char *)blob.data + 22, 0, 4 + 16);
    return blob;
}

static void a_flac_that_states_no_length_plays(void **state) {
    static const double LENGTHS[] = {0.25, 3, 90};
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++) {
        Blob blob = piped_flac(LENGTHS[i]);
        assert_true(length_of(&blob) == LENGTHS[i]);

        Voice voice = file_voice(&blob);
        voice.position = LENGTHS[i] - 0.25;
        listen_to(*state, &voice, 1, 0.2, 1);
        double hertz = 440 + 10 * floor(LENGTHS[i] - 0.25);
        assert_true(fabs(heard_hertz(*state, LEFT, 0.05, 0.2) - hertz) < 4);
        audio_reset(((Listener *)*state)->audio);
        free((char *)blob.data);
    }
}

static void what_browsers_cannot_play_is_named(void **state) {
    (void)state;
    static const struct {
        int format, rate;
        const char *reason;
    } CASES[] = {
        {SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, 8000, "IMA ADPCM"},
        {SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, 8000, "ADPCM"},
        {SF_FORMAT_WAV | SF_FORMAT_GSM610, 8000, "GSM"},
        {SF_FORMAT_WAV | SF_FORMAT_DOUBLE, 8000, "64 bit"},
        {WAV, 2000, "2000 Hz"},
        {WAV, 8000},
        {SF_FORMAT_WAVEX | SF_FORMAT_FLOAT, 96000},
        {FLAC, 44100},
        {OGG, 44100},
        {MP3, 44100},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Failure failure;
        Blob blob = tone_file((Tone){CASES[i].format, CASES[i].rate, 1, 0.2, 440});
        assert_int_equal(sound_suits_browsers(&blob, &failure), CASES[i].reason == NULL);
        if (CASES[i].reason) assert_contains(failure.message, CASES[i].reason);
        free((char *)blob.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_be_played_is_refused_by_name),
        cmocka_unit_test(float_samples_out_of_range_are_clipped),
        cmocka_unit_test(a_corrupted_file_is_refused_or_plays_within_range),
        cmocka_unit_test(an_mp3_that_states_no_length_plays_to_its_end),
        cmocka_unit_test(a_flac_that_states_no_length_plays),
        cmocka_unit_test(what_browsers_cannot_play_is_named),
    };
    return cmocka_run_group_tests(tests, listener_setup, listener_teardown);
}
