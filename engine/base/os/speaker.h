// The system's default sound output, for a program that does its own mixing. Windows only.
#pragma once

#include <stdbool.h>

enum { SPEAKER_RATE = 48000 };

typedef struct Speaker Speaker;

// Writes interleaved stereo samples, from -1 to 1. It is called on the speaker's own thread.
typedef void SpeakerSource(void *context, float *samples, int frames);

// NULL if there is no output.
Speaker *speaker_open(SpeakerSource *source, void *context);
void speaker_close(Speaker *speaker);
// It has been unplugged, and will never play again.
bool speaker_is_lost(const Speaker *speaker);
// While it is locked, the source is not called.
void speaker_lock(Speaker *speaker);
void speaker_unlock(Speaker *speaker);
