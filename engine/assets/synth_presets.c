// The synth's settings by name, and sounds made of them.
#include "assets/synth.h"

const char *const WAVE_NAMES[WAVE_COUNT + 1] = {"square", "saw", "triangle", "sine", "noise", NULL};

// clang-format off
#define FIELD(name, low, high) {#name, offsetof(Synth, name), low, high}
const SynthField SYNTH_FIELDS[] = {
    FIELD(frequency, 10, 20000), FIELD(slide, -50, 50),
    FIELD(attack, 0, 5), FIELD(sustain, 0, 5), FIELD(decay, 0, 5), FIELD(punch, 0, 1),
    FIELD(duty, 0.01, 0.99),
    FIELD(vibrato, 0, 48), FIELD(vibrato_rate, 0, 200),
    FIELD(jump, -48, 48), FIELD(jump_time, 0, 5), FIELD(jumps, 0, 100),
    FIELD(retrigger, 0, 5),
    FIELD(lowpass, 0, 20000), FIELD(lowpass_slide, -50, 50), FIELD(highpass, 0, 20000),
    FIELD(volume, 0, 4),
    {0},
};

// A later initialiser overrides an earlier one, so a preset names only what it changes.
#pragma GCC diagnostic ignored "-Woverride-init"
#define BEEP \
    .wave = WAVE_SQUARE, .frequency = 440, .sustain = 0.05, .decay = 0.15, .duty = 0.5, \
    .vibrato_rate = 6, .jump_time = 0.08, .jumps = 1, .volume = 1

const Synth SYNTH_DEFAULT = {BEEP};

const SynthPreset SYNTH_PRESETS[] = {
    {"blip", {BEEP, .frequency = 880, .sustain = 0.03, .decay = 0.05, .lowpass = 6000,
              .volume = 0.7}},
    {"bounce", {BEEP, .wave = WAVE_TRIANGLE, .frequency = 260, .slide = -5, .sustain = 0.02,
                .decay = 0.12, .punch = 0.6, .volume = 1.6}},
    {"click", {BEEP, .wave = WAVE_TRIANGLE, .frequency = 2400, .slide = -30, .sustain = 0.004,
               .decay = 0.025, .punch = 0.8, .volume = 1.3}},
    {"coin", {BEEP, .frequency = 987.77, .jump = 5, .jump_time = 0.07, .sustain = 0.09,
              .decay = 0.28, .punch = 0.4, .lowpass = 9000, .volume = 0.6}},
    {"explosion", {BEEP, .wave = WAVE_NOISE, .frequency = 260, .slide = -2.5, .sustain = 0.12,
                   .decay = 0.8, .punch = 0.8, .lowpass = 4000, .lowpass_slide = -3.5,
                   .volume = 1.7}},
    {"hit", {BEEP, .wave = WAVE_NOISE, .frequency = 500, .slide = -16, .sustain = 0.025,
             .decay = 0.14, .punch = 0.6, .lowpass = 6000, .highpass = 80, .volume = 1.4}},
    {"hurt", {BEEP, .wave = WAVE_SAW, .frequency = 420, .slide = -7, .vibrato = 3,
              .vibrato_rate = 45, .sustain = 0.06, .decay = 0.2, .punch = 0.4}},
    {"jump", {BEEP, .frequency = 240, .slide = 6, .duty = 0.3, .sustain = 0.07, .decay = 0.16,
              .lowpass = 4000, .volume = 0.8}},
    {"laser", {BEEP, .wave = WAVE_SAW, .frequency = 2000, .slide = -14, .sustain = 0.06,
               .decay = 0.17, .punch = 0.3, .highpass = 200, .volume = 0.9}},
    {"lose", {BEEP, .frequency = 392, .jump = -2, .jump_time = 0.2, .jumps = 3, .duty = 0.35,
              .vibrato = 0.3, .sustain = 0.75, .decay = 0.55, .lowpass = 2500,
              .lowpass_slide = -1.2, .volume = 0.8}},
    {"pop", {BEEP, .wave = WAVE_SINE, .frequency = 320, .slide = 22, .sustain = 0.02,
             .decay = 0.06, .punch = 0.5, .volume = 1.5}},
    {"powerup", {BEEP, .frequency = 330, .slide = 1.5, .jump = 4, .jump_time = 0.05, .jumps = 6,
                 .duty = 0.25, .sustain = 0.3, .decay = 0.25, .lowpass = 7000, .volume = 0.7}},
    {"thud", {BEEP, .wave = WAVE_SINE, .frequency = 150, .slide = -8, .sustain = 0.03,
              .decay = 0.17, .punch = 0.5, .volume = 2}},
    {"whoosh", {BEEP, .wave = WAVE_NOISE, .frequency = 3000, .attack = 0.16, .sustain = 0.03,
                .decay = 0.3, .lowpass = 700, .lowpass_slide = 5, .highpass = 300, .volume = 2.5}},
    {"win", {BEEP, .frequency = 392, .jump = 5, .jump_time = 0.11, .jumps = 3, .vibrato = 0.2,
             .sustain = 0.5, .decay = 0.5, .lowpass = 5000, .volume = 0.6}},
    {0},
};
// clang-format on
