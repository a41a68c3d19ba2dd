// Decodes a sound file a piece at a time. Not on the web.
#pragma once

#include "assets/sound.h"

enum { SOUND_LONGEST_MINUTES = 60, SOUND_LOWEST_RATE = 1000, SOUND_HIGHEST_RATE = 384000 };

typedef struct SoundReader SoundReader;

typedef struct SoundFormat {
    int channels; // 1 or 2
    int rate;
    int64_t frames; // 0 if the file does not say; sound_probe counts them
} SoundFormat;

// Borrows the blob. NULL for a damaged file or one past the limits, with a failure that names it.
SoundReader *sound_open(const Blob *blob, SoundFormat *format, Failure *failure);
void sound_close(SoundReader *reader);
bool sound_seek(SoundReader *reader, int64_t frame);
// Reads interleaved samples, and returns the number of frames: fewer only at the end or at damage.
size_t sound_read(SoundReader *reader, int16_t *samples, size_t frames);

// Whether every browser can decode a file that sound_probe accepts. If not, the failure says why.
bool sound_suits_browsers(const Blob *blob, Failure *failure);
