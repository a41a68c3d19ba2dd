// The device where there is no OpenAL: it resamples, pans and sums the channels itself, and hands
// the result to the system's speaker.
#include "audio/cache.h"
#include "audio/device.h"
#include "base/math/maths.h"
#include "base/os/speaker.h"

#include <stdlib.h>
#include <string.h>

// After a peak, the limiter's gain recovers with this time constant, in seconds.
static const double LIMITER_RELEASE = 0.2;

struct SoundBuffer {
    int16_t *samples;
    SoundFormat format;
    int users;
};

// From each of a sound's two sides to each speaker. A mono sound has only the first.
typedef struct Gains {
    double to[2][2];
} Gains;

typedef struct Track {
    SoundBuffer *sound; // NULL when silent
    // A stream's buffer is a ring of one second, which it keeps topped up from the reader.
    SoundReader *reader;
    int64_t filled;  // frames that can be played, counted from the start
    double position; // in frames
    double step;     // frames of the sound to one of the output
    bool loops;      // never a stream, which loops as it is filled
    Gains gains, wanted;
} Track;

struct Device {
    Speaker *speaker; // NULL for a loopback
    int rate;
    SoundCache cache;
    // The rest is guarded by the speaker's lock.
    Track tracks[DEVICE_CHANNELS];
    double limiter_gain;
};

SoundBuffer *sound_buffer_create(int16_t *samples, SoundFormat format) {
    SoundBuffer *sound = memory_zeroed(sizeof *sound);
    sound->samples = samples;
    sound->format = format;
    return sound;
}

bool sound_buffer_release(SoundBuffer *sound) {
    if (sound->users > 0) return false;
    free(sound->samples);
    free(sound);
    return true;
}

// Mixing, on the speaker's thread.

// By linear interpolation between two frames.
static double sample_of(const Track *track, int side) {
    const SoundFormat *format = &track->sound->format;
    const int16_t *samples = track->sound->samples + side;
    int64_t frame = (int64_t)track->position;
    double here = samples[frame % format->frames * format->channels];
    bool has_next = track->loops || frame + 1 < track->filled;
    double next = has_next ? samples[(frame + 1) % format->frames * format->channels] : 0;
    return (here + (next - here) * (track->position - (double)frame)) / 32768;
}

// The gains slide to those wanted over the block, since a jump would click.
static void add_track(Track *track, float *samples, int frames) {
    for (int i = 0; i < frames && track->position < (double)track->filled; i++) {
        double share = (i + 1.0) / frames;
        for (int side = 0; side < track->sound->format.channels; side++) {
            double sample = sample_of(track, side);
            for (int speaker = 0; speaker < 2; speaker++) {
                double from = track->gains.to[side][speaker], to = track->wanted.to[side][speaker];
                samples[2 * i + speaker] += (float)(sample * (from + (to - from) * share));
            }
        }

        track->position += track->step;
        if (track->loops && track->position >= (double)track->filled)
            track->position = fmod(track->position, (double)track->filled);
    }
    track->gains = track->wanted;
}

static void limit(Device *device, float *samples, int frames) {
    double gain = device->limiter_gain;
    for (float *frame = samples; frame < samples + 2 * frames; frame += 2) {
        gain += (1 - gain) / (LIMITER_RELEASE * device->rate);
        double peak = fmaxf(fabsf(frame[0]), fabsf(frame[1]));
        if (peak * gain > 1) gain = 1 / peak;
        frame[0] = (float)(frame[0] * gain);
        frame[1] = (float)(frame[1] * gain);
    }
    device->limiter_gain = gain;
}

void device_render(Device *device, float *samples, int frames) {
    memset(samples, 0, 2 * (size_t)frames * sizeof *samples);
    for (Track *track = device->tracks; track < device->tracks + DEVICE_CHANNELS; track++)
        if (track->sound) add_track(track, samples, frames);
    limit(device, samples, frames);
}

static void render_for_speaker(void *device, float *samples, int frames) {
    device_render(device, samples, frames);
}

// The game's side.

static void lock(Device *device) {
    if (device->speaker) speaker_lock(device->speaker);
}

static void unlock(Device *device) {
    if (device->speaker) speaker_unlock(device->speaker);
}

Device *device_open_loopback(int rate, Failure *failure) {
    (void)failure;
    Device *device = memory_zeroed(sizeof *device);
    device->rate = rate;
    device->limiter_gain = 1;
    return device;
}

Device *device_open(Failure *failure) {
    Device *device = device_open_loopback(SPEAKER_RATE, failure);
    device->speaker = speaker_open(render_for_speaker, device);
    if (device->speaker) return device;

    free(device);
    failure_set(failure, DEVICE_MISSING);
    return NULL;
}

void device_close(Device *device) {
    if (device->speaker) speaker_close(device->speaker);
    free(device);
}

bool device_is_lost(const Device *device) {
    return device->speaker && speaker_is_lost(device->speaker);
}

// At constant power. A mono sound has one place. A stereo one has two, of which the far one moves
// across.
static Gains gains_of(const Voice *voice, int channels) {
    double places[] = {2 * fmax(voice->pan, 0) - 1, 2 * fmin(voice->pan, 0) + 1};
    if (channels == 1) places[0] = voice->pan;

    Gains gains;
    for (int side = 0; side < 2; side++) {
        Vec2 shares = maths_direction((places[side] + 1) * MATHS_PI / 4);
        gains.to[side][0] = shares.x * voice->volume;
        gains.to[side][1] = shares.y * voice->volume;
    }
    return gains;
}

// Decodes into the part of the ring that lies before frame `played`, which the mixer has done with.
// Returns the new count of frames filled.
static int64_t fill_ring(const Track *track, int64_t played, bool loop) {
    SoundFormat ring = track->sound->format;
    int64_t filled = track->filled;
    while (filled < played + ring.frames) {
        int64_t at = filled % ring.frames;
        int64_t end = played + ring.frames - filled + at;
        size_t room = (size_t)((end < ring.frames ? end : ring.frames) - at);
        int16_t *samples = track->sound->samples + at * ring.channels;

        size_t frames = sound_read(track->reader, samples, room);
        if (frames == 0 && loop && sound_seek(track->reader, 0))
            frames = sound_read(track->reader, samples, room);
        if (frames == 0) break;
        filled += (int64_t)frames;
    }
    return filled;
}

static void follow(Track *track, const Voice *voice, int rate) {
    track->step = voice->pitch * track->sound->format.rate / rate;
    track->loops = voice->loop && !track->reader;
    track->wanted = gains_of(voice, track->sound->format.channels);
}

void device_adjust(Device *device, int channel, const Voice *voice) {
    Track *track = &device->tracks[channel];
    if (!track->sound) return;

    lock(device);
    follow(track, voice, device->rate);
    int64_t played = (int64_t)track->position;
    unlock(device);
    if (!track->reader) return;

    int64_t filled = fill_ring(track, played, voice->loop);
    lock(device);
    track->filled = filled;
    unlock(device);
}

static Track open_stream(const Voice *voice, double offset) {
    SoundFormat ring;
    Failure ignored;
    Track track = {.reader = sound_open(voice->file, &ring, &ignored)};
    if (!track.reader) return track;
    if (offset > 0) sound_seek(track.reader, (int64_t)(offset * ring.rate));

    ring.frames = ring.rate;
    track.sound = sound_buffer_create(memory_zeroed(sound_size(ring)), ring);
    track.filled = fill_ring(&track, 0, voice->loop);
    return track;
}

static Track open_whole(Device *device, const Voice *voice, double offset) {
    SoundBuffer *sound = sound_cache_get(&device->cache, voice);
    if (!sound) return (Track){0};

    sound->users++;
    return (Track){
        .sound = sound, .filled = sound->format.frames, .position = offset * sound->format.rate};
}

void device_start(Device *device, int channel, const Voice *voice, double offset) {
    device_stop(device, channel);
    Track track =
        device_streams(voice) ? open_stream(voice, offset) : open_whole(device, voice, offset);
    if (!track.sound) return;
    follow(&track, voice, device->rate);
    track.gains = track.wanted;

    lock(device);
    device->tracks[channel] = track;
    unlock(device);
}

void device_stop(Device *device, int channel) {
    if (!device->tracks[channel].sound) return;

    lock(device);
    Track track = device->tracks[channel];
    device->tracks[channel] = (Track){0};
    unlock(device);

    sound_close(track.reader);
    if (track.reader)
        sound_buffer_release(track.sound);
    else
        track.sound->users--;
}

void device_forget(Device *device) {
    sound_cache_free(&device->cache);
}
