// The device by OpenAL, with a source for each channel.
#include "audio/cache.h"
#include "audio/device.h"
#include "audio/stream.h"
#include "base/math/maths.h"
#include "base/os/process.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <stdlib.h>

// Where OpenAL takes a pair of speakers to stand, either side of straight ahead.
static const double SPEAKER_ANGLE = MATHS_PI / 6;
// From this far round, OpenAL plays a mono sound on one speaker alone.
static const double FULL_PAN_ANGLE = MATHS_PI / 3;

// Unless asked, OpenAL lets loud sounds clip on a device that takes floats, as sound servers do.
#define LIMITED ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE

typedef struct Source {
    ALuint name;
    bool is_used;
    Stream *stream;
} Source;

struct Device {
    ALCdevice *output;
    ALCcontext *context;
    Source sources[DEVICE_CHANNELS];
    SoundCache cache;
};

struct SoundBuffer {
    ALuint name;
};

SoundBuffer *sound_buffer_create(int16_t *samples, SoundFormat format) {
    SoundBuffer *sound = memory_zeroed(sizeof *sound);
    alGenBuffers(1, &sound->name);
    sound_upload(sound->name, samples, format);
    free(samples);
    return sound;
}

// OpenAL refuses to delete a buffer that a source holds.
bool sound_buffer_release(SoundBuffer *sound) {
    alDeleteBuffers(1, &sound->name);
    if (alIsBuffer(sound->name)) return false;
    free(sound);
    return true;
}

static Device *device_create(ALCdevice *output, const ALCint *attributes, Failure *failure) {
    ALCcontext *context = output ? alcCreateContext(output, attributes) : NULL;
    if (!context) {
        if (output) alcCloseDevice(output);
        failure_set(failure, DEVICE_MISSING);
        return NULL;
    }

    alcMakeContextCurrent(context);
    alDistanceModel(AL_NONE);

    Device *device = memory_zeroed(sizeof *device);
    device->output = output;
    device->context = context;
    for (Source *source = device->sources; source < device->sources + DEVICE_CHANNELS; source++) {
        alGenSources(1, &source->name);
        alSourcef(source->name, AL_MAX_GAIN, VOICE_LOUDEST);
    }
    return device;
}

// On a machine without sound, OpenAL and ALSA print a screenful about each driver that they try.
static ALCdevice *open_output_quietly(void) {
    if (getenv("ALSOFT_LOGLEVEL")) return alcOpenDevice(NULL);

    int saved = process_mute_errors();
    ALCdevice *output = alcOpenDevice(NULL);
    process_unmute_errors(saved);
    return output;
}

Device *device_open(Failure *failure) {
    // Simulated 3D hearing, which headphones would switch on, only colours a flat game's sound.
    static const ALCint ATTRIBUTES[] = {ALC_HRTF_SOFT, ALC_FALSE, LIMITED, 0};
    return device_create(open_output_quietly(), ATTRIBUTES, failure);
}

Device *device_open_loopback(int rate, Failure *failure) {
    const ALCint attributes[] = {ALC_FORMAT_CHANNELS_SOFT,
                                 ALC_STEREO_SOFT,
                                 ALC_FORMAT_TYPE_SOFT,
                                 ALC_FLOAT_SOFT,
                                 ALC_FREQUENCY,
                                 rate,
                                 LIMITED,
                                 0};
    return device_create(alcLoopbackOpenDeviceSOFT(NULL), attributes, failure);
}

void device_render(Device *device, float *samples, int frames) {
    alcRenderSamplesSOFT(device->output, samples, frames);
}

bool device_is_lost(const Device *device) {
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(device->output, ALC_CONNECTED, 1, &connected);
    return !connected;
}

void device_close(Device *device) {
    for (int i = 0; i < DEVICE_CHANNELS; i++) alDeleteSources(1, &device->sources[i].name);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(device->context);
    alcCloseDevice(device->output);
    free(device);
}

// A mono sound has a direction. A stereo one has two, of which the far one moves across.
static void set_pan(ALuint source, double pan) {
    Vec2 direction = maths_direction(pan * FULL_PAN_ANGLE);
    alSource3f(source, AL_POSITION, (float)direction.y, 0, (float)-direction.x);

    double left = (1 - 2 * fmax(pan, 0)) * SPEAKER_ANGLE;
    double right = (-1 - 2 * fmin(pan, 0)) * SPEAKER_ANGLE;
    const float anticlockwise[] = {(float)left, (float)right};
    alSourcefv(source, AL_STEREO_ANGLES, anticlockwise);
}

void device_adjust(Device *device, int channel, const Voice *voice) {
    Source *source = &device->sources[channel];
    alSourcef(source->name, AL_GAIN, (float)voice->volume);
    alSourcef(source->name, AL_PITCH, (float)voice->pitch);
    alSourcei(source->name, AL_LOOPING, voice->loop && !source->stream);
    set_pan(source->name, voice->pan);
    if (source->stream) stream_feed(source->stream, source->name, voice->loop);
}

void device_start(Device *device, int channel, const Voice *voice, double offset) {
    device_stop(device, channel);
    Source *source = &device->sources[channel];
    source->is_used = true;

    if (device_streams(voice)) {
        source->stream = stream_open(voice->file, offset);
        device_adjust(device, channel, voice);
        return;
    }

    const SoundBuffer *sound = sound_cache_get(&device->cache, voice);
    alSourcei(source->name, AL_BUFFER, sound ? (ALint)sound->name : 0);
    alSourcef(source->name, AL_SEC_OFFSET, (float)offset);
    device_adjust(device, channel, voice);
    alSourcePlay(source->name);
}

void device_stop(Device *device, int channel) {
    Source *source = &device->sources[channel];
    if (!source->is_used) return;

    alSourceStop(source->name);
    alSourcei(source->name, AL_BUFFER, 0);
    stream_close(source->stream);
    *source = (Source){.name = source->name};
}

void device_forget(Device *device) {
    sound_cache_free(&device->cache);
}
