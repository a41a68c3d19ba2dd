// A mixer with numbered channels: OpenAL on Linux and macOS, our own on Windows, Web Audio in a
// browser.
#pragma once

#include "audio/audio.h"

// Beyond one for each voice, there are channels for ended voices to ring out on.
enum { DEVICE_CHANNELS = VOICE_LIMIT + 16 };

#define DEVICE_MISSING "there is no sound device, so the game will be silent"

typedef struct Device Device;

Device *device_open(Failure *failure);
void device_close(Device *device);
// It has been unplugged, or its server has gone, and it will never play again.
bool device_is_lost(const Device *device);

// Replaces what the channel was playing. `offset` is in seconds, and within the sound.
void device_start(Device *device, int channel, const Voice *voice, double offset);
// Follows the voice's volume, pitch, pan and loop, and keeps its stream fed.
void device_adjust(Device *device, int channel, const Voice *voice);
void device_stop(Device *device, int channel);
// Drops what was decoded. Every channel is stopped.
void device_forget(Device *device);

// Equal for voices that play the same samples.
static inline uint64_t device_sound_key(const Voice *voice) {
    return voice->file ? voice->file->id : synth_hash(&voice->synth);
}

// On a desktop, a file of over four seconds is decoded as it plays.
static inline bool device_streams(const Voice *voice) {
    return voice->file && voice->length > 4;
}

// For tests, and not on the web: a device that mixes only when asked, into stereo samples.
Device *device_open_loopback(int rate, Failure *failure);
void device_render(Device *device, float *samples, int frames);
// As audio_open, but with this device, which it then owns.
Audio *audio_create(Device *device);
