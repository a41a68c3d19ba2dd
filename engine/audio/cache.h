// Short sounds, decoded whole into OpenAL buffers and kept while there is room. Zero is empty.
#pragma once

#include "assets/sound_reader.h"
#include "assets/voice.h"

#include <AL/al.h>

typedef struct CachedSound {
    uint64_t key;
    ALuint buffer;
    size_t bytes;
} CachedSound;

typedef struct SoundCache {
    ARRAY(CachedSound) kept; // the least recently played first
    size_t bytes;
} SoundCache;

// The buffer with the voice's sound, or 0 if it cannot be decoded.
ALuint sound_cache_get(SoundCache *cache, const Voice *voice);
// None of the buffers may be in use.
void sound_cache_free(SoundCache *cache);

void sound_upload(ALuint buffer, const int16_t *samples, SoundFormat format);
