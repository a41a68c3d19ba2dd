// The length of an MP3 file that does not state it.
//
// A decoder guesses such a length from the size of the first frame, and stops there. For a
// variable bit rate the guess is far out, so the file is given the Xing frame that it lacks.
#pragma once

#include "assets/blob.h"
#include "base/buffer.h"

// If the file needs one, puts that frame in `xing` and returns where the file's own frames start,
// which should follow it. Otherwise it leaves `xing` empty, and returns 0.
size_t mp3_make_xing(const Blob *blob, Buffer *xing);
