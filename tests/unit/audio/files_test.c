#include "assets/sound_reader.h"
#include "base/math/rng.h"
#include "listen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16, FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16 };
enum { OGG = SF_FORMAT_OGG | SF_FORMAT_VORBIS };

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
            assert_non_null(strstr(failure.message, blob.path));
        }
        audio_reset(listener->audio);
        free((char *)blob.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_be_played_is_refused_by_name),
        cmocka_unit_test(float_samples_out_of_range_are_clipped),
        cmocka_unit_test(a_corrupted_file_is_refused_or_plays_within_range),
    };
    return cmocka_run_group_tests(tests, listener_setup, listener_teardown);
}
