// Makes sound files in memory, and measures what a loopback device plays.
#pragma once

#include "audio/device.h"
#include "unit.h"

#include <sndfile.h>

enum { RATE = 48000, TICK_FRAMES = RATE / 60, LEFT = 0, RIGHT = 1 };

// A sine wave at half of full scale.
typedef struct Tone {
    int format; // of libsndfile
    int rate, channels;
    double seconds;
    double hertz, rise; // it goes up by `rise` hertz after each whole second
} Tone;

// The caller frees the blob's data.
Blob tone_file(Tone tone);
// A voice at the start of a file or a synth.
Voice file_voice(const Blob *blob);
Voice synth_voice(Synth synth);

typedef struct Listener {
    Device *device;
    Audio *audio;
    ARRAY(float) heard; // stereo
} Listener;

// For cmocka: the state is a Listener.
int listener_setup(void **state);
int listener_teardown(void **state);

// Replaces `heard` with this many seconds, in which the voices advance as a game's would.
void listen_to(Listener *listener, Voice *voices, size_t count, double seconds, double speed);

// These measure one side of `heard` between two times.
double heard_hertz(const Listener *listener, int side, double from, double to);
double heard_level(const Listener *listener, int side, double from, double to); // rms
// The largest change from one sample to the next.
double heard_step(const Listener *listener, int side, double from, double to);
// The time of the last sample above a tenth of the loudest.
double heard_length(const Listener *listener);
