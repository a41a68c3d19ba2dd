// Sound files: WAV, Ogg, FLAC and MP3, mono or stereo.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"

// The length in seconds of a file that can be played. Otherwise the failure names the file.
//
// A game can see the length, so it must be the same everywhere. On the web, where the browser
// decodes, it is what this function gave when the game was exported.
bool sound_probe(const Blob *blob, double *length, Failure *failure);
