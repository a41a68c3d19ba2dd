// Renders a Synth, a sample at a time: oscillator, filters, envelope.
#include "assets/synth.h"

#include "base/hash.h"
#include "base/math/maths.h"
#include "base/math/rng.h"

#include <string.h>

// Pitch and filters are worked out afresh once in this many samples.
enum { BLOCK = 16 };
// Noise takes this many new values in each cycle of its frequency.
enum { NOISE_STEPS = 16 };
// The least time to rise and fall, which keeps the ends from clicking.
static const double SHORTEST_RAMP = 0.002;
// Of full scale at volume 1, which leaves room for punch and for other sounds.
static const double LOUDNESS = 0.3;
static const double LOWEST_HERTZ = 10;
static const double HIGHEST_HERTZ = 20000;

double synth_get(const Synth *synth, const SynthField *field) {
    double value = 0;
    memcpy(&value, (const char *)synth + field->offset, sizeof value);
    return value;
}

void synth_set(Synth *synth, const SynthField *field, double value) {
    if (value == 0) value = 0; // not -0, which would hash differently
    memcpy((char *)synth + field->offset, &value, sizeof value);
}

uint64_t synth_hash(const Synth *synth) {
    Hasher hasher = {0};
    hash_integer(&hasher, synth->wave);
    for (const SynthField *field = SYNTH_FIELDS; field->name; field++)
        hash_number(&hasher, synth_get(synth, field));
    return hasher.value;
}

size_t synth_frames(const Synth *synth) {
    double seconds = synth->attack + synth->sustain + synth->decay;
    return (size_t)fmax(1, round(seconds * SYNTH_RATE));
}

double synth_length(const Synth *synth) {
    return (double)synth_frames(synth) / SYNTH_RATE;
}

// In cycles a sample.
static double audible(double hertz) {
    return maths_clamp(hertz, LOWEST_HERTZ, HIGHEST_HERTZ) / SYNTH_RATE;
}

static double frequency_at(const Synth *synth, double time) {
    double semitones = synth->vibrato * maths_sin(MATHS_TAU * synth->vibrato_rate * time);

    // The vibrato runs on, while the slide and the jumps start again at each retrigger.
    if (synth->retrigger > 0) time = fmod(time, synth->retrigger);
    if (synth->jump_time > 0)
        semitones += synth->jump * floor(fmin(time / synth->jump_time, synth->jumps));

    return audible(synth->frequency * maths_pow(2, synth->slide * time + semitones / 12));
}

static double envelope_at(const Synth *synth, double time, double length) {
    double ends = fmin(1, fmin(time, length - time) / SHORTEST_RAMP);
    if (time < synth->attack) return ends * time / synth->attack;

    time -= synth->attack;
    if (time < synth->sustain) return ends * (1 + synth->punch * (1 - time / synth->sustain));

    double left = synth->decay > 0 ? fmax(0, 1 - (time - synth->sustain) / synth->decay) : 0;
    return ends * left * left;
}

typedef struct Oscillator {
    double phase; // from 0 to 1
    double noise;
    Rng rng;
} Oscillator;

// What to add near a step of +2 at phase 0, to take out most of its aliasing (a polynomial BLEP).
static double soften_step(double phase, double step) {
    if (phase < step) return -(1 - phase / step) * (1 - phase / step);
    if (phase > 1 - step) return (1 + (phase - 1) / step) * (1 + (phase - 1) / step);
    return 0;
}

static double oscillate(Oscillator *oscillator, const Synth *synth, double step) {
    double phase = oscillator->phase;
    oscillator->phase += synth->wave == WAVE_NOISE ? fmin(1, step * NOISE_STEPS) : step;
    if (oscillator->phase >= 1) {
        oscillator->phase -= 1;
        oscillator->noise = rng_range(&oscillator->rng, -1, 1);
    }

    switch (synth->wave) {
    case WAVE_SQUARE: {
        // Taking off the mean keeps a narrow pulse centred on zero. Its two edges are softened.
        bool high = phase < synth->duty;
        double since_fall = phase - synth->duty + high;
        double centered = 2 * (high - synth->duty);
        return centered + soften_step(phase, step) - soften_step(since_fall, step);
    }
    case WAVE_SAW: return 2 * phase - 1 - soften_step(phase, step);
    case WAVE_TRIANGLE: return 4 * fabs(phase - 0.5) - 1;
    case WAVE_SINE: return maths_sin(MATHS_TAU * phase);
    default: return oscillator->noise;
    }
}

// One pole, integrated by the trapezium rule, which is stable however its cutoff moves.
typedef struct Pole {
    double gain, state;
} Pole;

static void pole_tune(Pole *pole, double hertz) {
    // Prewarping puts the cutoff of the discrete filter at the frequency asked for.
    double warped = maths_tan(MATHS_PI * audible(hertz));
    pole->gain = warped / (1 + warped);
}

static double pole_lowpass(Pole *pole, double input) {
    double change = (input - pole->state) * pole->gain;
    double output = pole->state + change;
    pole->state = output + change;
    return output;
}

void synth_render(const Synth *synth, int16_t *samples) {
    size_t frames = synth_frames(synth);
    double length = (double)(frames - 1) / SYNTH_RATE;
    Oscillator oscillator = {.rng = rng_seeded(1)};

    // Two poles in series make the low-pass. The high-pass takes off what a third lets through.
    Pole first = {0};
    Pole second = {0};
    Pole rumble = {0};
    pole_tune(&rumble, synth->highpass);

    double step = 0;
    for (size_t i = 0; i < frames; i++) {
        double time = (double)i / SYNTH_RATE;
        if (i % BLOCK == 0) {
            step = frequency_at(synth, time);
            pole_tune(&first, synth->lowpass * maths_pow(2, synth->lowpass_slide * time));
            second.gain = first.gain;
        }

        double sample = oscillate(&oscillator, synth, step);
        if (synth->lowpass > 0) sample = pole_lowpass(&second, pole_lowpass(&first, sample));
        if (synth->highpass > 0) sample -= pole_lowpass(&rumble, sample);
        sample *= envelope_at(synth, time, length) * synth->volume * LOUDNESS;
        samples[i] = (int16_t)(maths_clamp(sample, -1, 1) * INT16_MAX);
    }
}
