// Sound effects made from a few numbers, so that a prototype needs no sound files.
//
// One oscillator runs through a low-pass and a high-pass filter, under an envelope. The same Synth
// gives the same samples on every machine.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYNTH_RATE = 44100 };

typedef enum Wave { WAVE_SQUARE, WAVE_SAW, WAVE_TRIANGLE, WAVE_SINE, WAVE_NOISE, WAVE_COUNT } Wave;

// Plain data. Each number lies within the range that SYNTH_FIELDS gives it.
typedef struct Synth {
    Wave wave;
    double frequency;              // hertz
    double slide;                  // octaves a second
    double attack, sustain, decay; // seconds to rise, to hold and to die away
    double punch;                  // extra loudness at the start of the sustain
    double duty;                   // the share of a square wave's cycle that is high
    double vibrato, vibrato_rate;  // semitones either way; hertz
    double jump, jump_time;        // the pitch steps by `jump` semitones after `jump_time` seconds
    double jumps;                  // how many times it steps
    double retrigger;              // seconds after which slide and jumps start again; 0 for never
    double lowpass, lowpass_slide; // hertz, 0 for no filter; octaves a second
    double highpass;               // hertz
    double volume;
} Synth;

typedef struct SynthField {
    const char *name; // NULL ends the list
    size_t offset;    // of a double in Synth
    double low, high;
} SynthField;

typedef struct SynthPreset {
    const char *name; // NULL ends the list
    Synth synth;
} SynthPreset;

extern const SynthField SYNTH_FIELDS[];
extern const SynthPreset SYNTH_PRESETS[];
extern const char *const WAVE_NAMES[WAVE_COUNT + 1]; // ends with NULL
// A short plain beep.
extern const Synth SYNTH_DEFAULT;

double synth_get(const Synth *synth, const SynthField *field);
void synth_set(Synth *synth, const SynthField *field, double value);
// Equal for synths with equal values.
uint64_t synth_hash(const Synth *synth);

// At least one.
size_t synth_frames(const Synth *synth);
// In seconds.
double synth_length(const Synth *synth);
// Writes synth_frames(synth) mono samples at SYNTH_RATE.
void synth_render(const Synth *synth, int16_t *samples);
