// A sound that is playing, as the game hands it to the sound device. Voices advance by tick, so
// they are the same with or without a device.
#pragma once

#include "assets/blob.h"
#include "assets/synth.h"

enum { VOICE_LIMIT = 64, VOICE_LOUDEST = 4 };

typedef struct Voice {
    uint32_t id;      // above zero, and unique among the voices of one tick
    const Blob *file; // one that sound_probe accepts, or NULL to play `synth`
    Synth synth;
    double length;   // seconds
    double position; // seconds into the sound; a loop keeps counting past `length`
    double volume;   // 1 is as recorded; at most VOICE_LOUDEST
    double pitch;    // 2 is twice as fast, an octave up
    double pan;      // from -1, left, to 1
    bool loop;
} Voice;
