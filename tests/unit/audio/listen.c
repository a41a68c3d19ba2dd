#include "listen.h"

#include "assets/sound.h"
#include "base/math/maths.h"
#include "base/os/disk.h"

#include <stdlib.h>
#include <unistd.h>

Blob tone_file(Tone tone) {
    char path[] = "/tmp/orrery-tone-XXXXXX";
    SF_INFO info = {.samplerate = tone.rate, .channels = tone.channels, .format = tone.format};
    SNDFILE *file = sf_open_fd(mkstemp(path), SFM_WRITE, &info, true);
    assert_non_null(file);
    ARRAY(float) samples = {0};
    for (int i = 0; i < lround(tone.seconds * tone.rate); i++) {
        double time = (double)i / tone.rate;
        double sample = sin(MATHS_TAU * (tone.hertz + tone.rise * floor(time)) * time) / 2;
        for (int side = 0; side < tone.channels; side++) *ARRAY_PUSH(samples) = (float)sample;
    }
    sf_write_float(file, samples.items, (sf_count_t)samples.count);
    sf_close(file);
    free(samples.items);

    Failure failure;
    Buffer contents = {0};
    assert_true(disk_read(path, 1 << 26, &contents, &failure));
    unlink(path);
    return (Blob){1, "sounds/tone", contents.data, contents.size};
}

Voice file_voice(const Blob *blob) {
    Failure failure;
    Voice voice = {.id = 1, .file = blob, .volume = 1, .pitch = 1};
    if (!sound_probe(blob, &voice.length, &failure)) fail_msg("%s", failure.message);
    return voice;
}

Voice synth_voice(Synth synth) {
    double length = (double)synth_frames(&synth) / SYNTH_RATE;
    return (Voice){.id = 1, .synth = synth, .length = length, .volume = 1, .pitch = 1};
}

int listener_setup(void **state) {
    Failure failure;
    Listener *listener = *state = memory_zeroed(sizeof *listener);
    listener->device = device_open_loopback(RATE, &failure);
    listener->audio = audio_create(listener->device);
    return listener->audio ? 0 : -1;
}

int listener_teardown(void **state) {
    Listener *listener = *state;
    audio_close(listener->audio);
    free(listener->heard.items);
    free(listener);
    return 0;
}

static size_t advance(Voice *voices, size_t count, double seconds) {
    size_t kept = 0;
    for (Voice *voice = voices; voice < voices + count; voice++) {
        voice->position += seconds * voice->pitch;
        if (voice->loop || voice->position < voice->length) voices[kept++] = *voice;
    }
    return kept;
}

void listen_to(Listener *listener, Voice *voices, size_t count, double seconds, double speed) {
    size_t ticks = (size_t)lround(seconds * 60);
    listener->heard.count = ticks * TICK_FRAMES * 2;
    ARRAY_RESERVE(listener->heard, listener->heard.count);
    for (size_t tick = 0; tick < ticks; tick++) {
        audio_update(listener->audio, voices, count, speed);
        device_render(listener->device, listener->heard.items + tick * TICK_FRAMES * 2,
                      TICK_FRAMES);
        count = advance(voices, count, speed / 60);
    }
}

static double sample_at(const Listener *listener, int side, long frame) {
    assert_in_range(2 * frame + side, 0, listener->heard.count - 1);
    return listener->heard.items[2 * frame + side];
}

double heard_hertz(const Listener *listener, int side, double from, double to) {
    double first = 0;
    double last = 0;
    int crossings = 0;
    for (long i = lround(from * RATE) + 1; i < lround(to * RATE); i++) {
        double before = sample_at(listener, side, i - 1);
        double after = sample_at(listener, side, i);
        if (before >= 0 || after < 0) continue;
        last = (double)i - after / (after - before);
        if (crossings++ == 0) first = last;
    }
    return crossings > 1 ? (crossings - 1) * RATE / (last - first) : 0;
}

double heard_level(const Listener *listener, int side, double from, double to) {
    double sum = 0;
    for (long i = lround(from * RATE); i < lround(to * RATE); i++)
        sum += pow(sample_at(listener, side, i), 2);
    return sqrt(sum / ((to - from) * RATE));
}

double heard_step(const Listener *listener, int side, double from, double to) {
    double step = 0;
    for (long i = lround(from * RATE) + 1; i < lround(to * RATE); i++)
        step = fmax(step, fabs(sample_at(listener, side, i) - sample_at(listener, side, i - 1)));
    return step;
}

double heard_length(const Listener *listener) {
    const float *samples = listener->heard.items;
    float loudest = 0;
    size_t last = 0;
    for (size_t i = 0; i < listener->heard.count; i++) {
        loudest = fmaxf(loudest, fabsf(samples[i]));
        if (fabsf(samples[i]) > loudest / 10) last = i / 2;
    }
    return (double)last / RATE;
}
