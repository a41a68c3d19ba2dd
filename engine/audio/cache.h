// Short sounds, decoded whole into the device's buffers and kept while there is room. Zero is
// empty.
#pragma once

#include "assets/sound_reader.h"
#include "assets/voice.h"

// Each device has its own kind of buffer, and these two functions for it.
typedef struct SoundBuffer SoundBuffer;

// It takes the samples over.
SoundBuffer *sound_buffer_create(int16_t *samples, SoundFormat format);
// Frees it, unless it is playing.
bool sound_buffer_release(SoundBuffer *sound);

typedef struct CachedSound {
    uint64_t key;
    SoundBuffer *buffer;
    size_t bytes;
} CachedSound;

typedef struct SoundCache {
    ARRAY(CachedSound) kept; // the least recently played first
    size_t bytes;
} SoundCache;

// The buffer with the voice's sound, or NULL if it cannot be decoded.
SoundBuffer *sound_cache_get(SoundCache *cache, const Voice *voice);
// None of the buffers may be in use.
void sound_cache_free(SoundCache *cache);

// In bytes.
size_t sound_size(SoundFormat format);
