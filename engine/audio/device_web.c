// Hands sounds to the Web Audio mixer of device_web.js. The browser decodes the files.
#include "audio/device.h"

#include <stdlib.h>

bool speaker_open(void);
void speaker_close(void);
bool speaker_has(double key);
void speaker_add_file(double key, const char *path, const char *data, size_t size);
void speaker_add_samples(double key, const int16_t *samples, size_t count, int rate);
void speaker_start(int channel, double key, double offset);
void speaker_adjust(int channel, double volume, double pitch, double pan, bool loop);
void speaker_stop(int channel);
void speaker_forget(void);

struct Device {
    Buffer samples; // of the last synth
};

Device *device_open(Failure *failure) {
    if (speaker_open()) return memory_zeroed(sizeof(Device));
    failure_set(failure, "this browser has no Web Audio, so the game will be silent");
    return NULL;
}

void device_close(Device *device) {
    speaker_close();
    buffer_free(&device->samples);
    free(device);
}

// The browser moves to another output by itself.
bool device_is_lost(const Device *device) {
    (void)device;
    return false;
}

static void add_sound(Device *device, double key, const Voice *voice) {
    if (voice->file) {
        speaker_add_file(key, voice->file->path, voice->file->data, voice->file->size);
        return;
    }

    size_t frames = synth_frames(&voice->synth);
    buffer_resize(&device->samples, frames * sizeof(int16_t));
    int16_t *samples = (void *)device->samples.data;
    synth_render(&voice->synth, samples);
    speaker_add_samples(key, samples, frames, SYNTH_RATE);
}

void device_start(Device *device, int channel, const Voice *voice, double offset) {
    // A JavaScript number holds 53 bits exactly.
    double key = (double)(device_sound_key(voice) % (UINT64_C(1) << 53));
    if (!speaker_has(key)) add_sound(device, key, voice);
    speaker_start(channel, key, offset);
    device_adjust(device, channel, voice);
}

void device_adjust(Device *device, int channel, const Voice *voice) {
    (void)device;
    speaker_adjust(channel, voice->volume, voice->pitch, voice->pan, voice->loop);
}

void device_stop(Device *device, int channel) {
    (void)device;
    speaker_stop(channel);
}

void device_forget(Device *device) {
    (void)device;
    speaker_forget();
}
