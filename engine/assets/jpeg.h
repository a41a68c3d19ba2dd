// What the decoder does not tell of a JPEG file. Both functions take any bytes.
#pragma once

#include "assets/blob.h"

// Ask before the decoder sees the file at all. It fills in what is missing, which would let a
// half-written file through, and some versions overrun a Huffman table that is too long or absent.
bool jpeg_is_intact(const Blob *blob);

// How the stored pixels must be turned to stand upright: first mirrored, and then, if `transposed`,
// with rows and columns exchanged. Zero leaves them as they are.
typedef struct Orientation {
    bool mirrored_x, mirrored_y, transposed;
} Orientation;

// From the Exif data, where a camera notes how it was held.
Orientation jpeg_orientation(const Blob *blob);
