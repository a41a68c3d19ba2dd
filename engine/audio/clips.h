// Short sounds, decoded whole into OpenAL buffers and kept while there is room. Zero is empty.
#pragma once

#include "assets/sound_reader.h"
#include "assets/voice.h"

#include <AL/al.h>

typedef struct Clip {
    uint64_t key;
    ALuint buffer;
    size_t bytes;
} Clip;

typedef struct Clips {
    ARRAY(Clip) kept; // the least recently played first
    size_t bytes;
} Clips;

// The buffer with the voice's sound, or 0 if it cannot be decoded.
ALuint clips_get(Clips *clips, const Voice *voice);
// None of the buffers may be in use.
void clips_free(Clips *clips);

void clip_upload(ALuint buffer, const int16_t *samples, SoundFormat format);
