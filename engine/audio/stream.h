// A long sound file, decoded a little ahead of an OpenAL source.
#pragma once

#include "assets/sound_reader.h"

#include <AL/al.h>
#include <stdbool.h>

typedef struct Stream Stream;

void sound_upload(ALuint buffer, const int16_t *samples, SoundFormat format);

// `offset` is in seconds. NULL if the file cannot be decoded.
Stream *stream_open(const Blob *blob, double offset);
// The source must have let go of its buffers.
void stream_close(Stream *stream);
// Tops up the source's queue, and sets it playing if it had run dry or not yet begun.
void stream_feed(Stream *stream, ALuint source, bool loop);
