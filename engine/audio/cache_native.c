// A least-recently-used cache: playing a sound moves it to the end of the list.
#include "audio/cache.h"

#include "audio/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOUNDS = 512, MOST_BYTES = 128 << 20 };

size_t sound_size(SoundFormat format) {
    return (size_t)format.frames * (size_t)format.channels * sizeof(int16_t);
}

static int16_t *render_synth(const Synth *synth, SoundFormat *format) {
    *format =
        (SoundFormat){.channels = 1, .rate = SYNTH_RATE, .frames = (int64_t)synth_frames(synth)};
    int16_t *samples = memory_zeroed(sound_size(*format));
    synth_render(synth, samples);
    return samples;
}

static int16_t *decode_file(const Voice *voice, SoundFormat *format) {
    SoundReader *reader = sound_open(voice->file, format, &(Failure){0});
    if (!reader) return NULL;
    if (format->frames == 0) format->frames = llround(voice->length * format->rate);

    int16_t *samples = memory_zeroed(sound_size(*format));
    sound_read(reader, samples, (size_t)format->frames);
    sound_close(reader);
    return samples;
}

static CachedSound take(SoundCache *cache, size_t index) {
    CachedSound *items = cache->kept.items;
    CachedSound sound = items[index];
    cache->kept.count--;
    memmove(items + index, items + index + 1, (cache->kept.count - index) * sizeof sound);
    cache->bytes -= sound.bytes;
    return sound;
}

static SoundBuffer *keep(SoundCache *cache, CachedSound sound) {
    *ARRAY_PUSH(cache->kept) = sound;
    cache->bytes += sound.bytes;
    return sound.buffer;
}

static void make_room(SoundCache *cache) {
    size_t i = 0;
    while (i < cache->kept.count &&
           (cache->kept.count >= MOST_SOUNDS || cache->bytes > MOST_BYTES)) {
        if (sound_buffer_release(cache->kept.items[i].buffer))
            take(cache, i);
        else
            i++;
    }
}

SoundBuffer *sound_cache_get(SoundCache *cache, const Voice *voice) {
    CachedSound sound = {.key = device_sound_key(voice)};
    for (size_t i = cache->kept.count; i-- > 0;)
        if (cache->kept.items[i].key == sound.key) return keep(cache, take(cache, i));

    SoundFormat format;
    int16_t *samples =
        voice->file ? decode_file(voice, &format) : render_synth(&voice->synth, &format);
    if (!samples) return NULL;

    make_room(cache);
    sound.buffer = sound_buffer_create(samples, format);
    sound.bytes = sound_size(format);
    return keep(cache, sound);
}

void sound_cache_free(SoundCache *cache) {
    for (size_t i = 0; i < cache->kept.count; i++)
        sound_buffer_release(cache->kept.items[i].buffer);
    free(cache->kept.items);
    *cache = (SoundCache){0};
}
