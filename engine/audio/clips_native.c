#include "audio/clips.h"

#include "audio/device.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CLIPS = 512, MOST_BYTES = 128 << 20 };

static size_t size_of(SoundFormat format) {
    return (size_t)format.frames * (size_t)format.channels * sizeof(int16_t);
}

void clip_upload(ALuint buffer, const int16_t *samples, SoundFormat format) {
    alBufferData(buffer, format.channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, samples,
                 (ALsizei)size_of(format), format.rate);
}

static int16_t *decode(const Voice *voice, SoundFormat *format) {
    Failure failure;
    *format = (SoundFormat){1, SYNTH_RATE, (int64_t)synth_frames(&voice->synth)};
    SoundReader *reader = voice->file ? sound_open(voice->file, format, &failure) : NULL;
    if (voice->file && !reader) return NULL;

    int16_t *samples = memory_zeroed(size_of(*format));
    if (reader)
        sound_read(reader, samples, (size_t)format->frames);
    else
        synth_render(&voice->synth, samples);
    sound_close(reader);
    return samples;
}

static Clip take(Clips *clips, size_t index) {
    Clip *items = clips->kept.items;
    Clip clip = items[index];
    memmove(items + index, items + index + 1, (--clips->kept.count - index) * sizeof clip);
    clips->bytes -= clip.bytes;
    return clip;
}

static ALuint keep(Clips *clips, Clip clip) {
    *ARRAY_PUSH(clips->kept) = clip;
    clips->bytes += clip.bytes;
    return clip.buffer;
}

static void make_room(Clips *clips) {
    size_t i = 0;
    while (i < clips->kept.count &&
           (clips->kept.count >= MOST_CLIPS || clips->bytes > MOST_BYTES)) {
        // OpenAL refuses to delete a buffer that a source holds.
        alDeleteBuffers(1, &clips->kept.items[i].buffer);
        if (alIsBuffer(clips->kept.items[i].buffer))
            i++;
        else
            take(clips, i);
    }
}

ALuint clips_get(Clips *clips, const Voice *voice) {
    Clip clip = {.key = device_sound_key(voice)};
    for (size_t i = clips->kept.count; i-- > 0;)
        if (clips->kept.items[i].key == clip.key) return keep(clips, take(clips, i));

    SoundFormat format;
    int16_t *samples = decode(voice, &format);
    if (!samples) return 0;
    make_room(clips);
    alGenBuffers(1, &clip.buffer);
    clip_upload(clip.buffer, samples, format);
    free(samples);
    clip.bytes = size_of(format);
    return keep(clips, clip);
}

void clips_free(Clips *clips) {
    for (size_t i = 0; i < clips->kept.count; i++) alDeleteBuffers(1, &clips->kept.items[i].buffer);
    free(clips->kept.items);
    *clips = (Clips){0};
}
