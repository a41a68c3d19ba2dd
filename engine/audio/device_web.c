// Hands sounds to the Web Audio mixer of device_web.js. The browser decodes the files.
#include "audio/device.h"

#include <stdlib.h>

bool mixer_open(void);
void mixer_close(void);
bool mixer_has(double key);
void mixer_add_file(double key, const char *path, const char *data, size_t size);
void mixer_add_samples(double key, const int16_t *samples, size_t count, int rate);
void mixer_start(int channel, double key, double offset);
void mixer_adjust(int channel, double volume, double pitch, double pan, bool loop);
void mixer_stop(int channel);
void mixer_forget(void);

struct Device {
    Buffer samples; // of the last synth
};

Device *device_open(Failure *failure) {
    if (mixer_open()) return memory_zeroed(sizeof(Device));
    failure_set(failure, "this browser has no Web Audio, so the game will be silent");
    return NULL;
}

void device_close(Device *device) {
    mixer_close();
    buffer_free(&device->samples);
    free(device);
}

static void add_sound(Device *device, double key, const Voice *voice) {
    if (voice->file) {
        mixer_add_file(key, voice->file->path, voice->file->data, voice->file->size);
        return;
    }
    size_t frames = synth_frames(&voice->synth);
    buffer_resize(&device->samples, frames * sizeof(int16_t));
    int16_t *samples = (void *)device->samples.data;
    synth_render(&voice->synth, samples);
    mixer_add_samples(key, samples, frames, SYNTH_RATE);
}

void device_start(Device *device, int channel, const Voice *voice, double offset) {
    double key = (double)(device_sound_key(voice) % (UINT64_C(1) << 53));
    if (!mixer_has(key)) add_sound(device, key, voice);
    mixer_start(channel, key, offset);
    device_adjust(device, channel, voice);
}

void device_adjust(Device *device, int channel, const Voice *voice) {
    (void)device;
    mixer_adjust(channel, voice->volume, voice->pitch, voice->pan, voice->loop);
}

void device_stop(Device *device, int channel) {
    (void)device;
    mixer_stop(channel);
}

void device_forget(Device *device) {
    (void)device;
    mixer_forget();
}
