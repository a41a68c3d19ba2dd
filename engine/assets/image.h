// PNG and JPEG pictures.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"

enum { IMAGE_MAX_SIDE = 8192 };

// A file that is known to decode. The pixels are not kept: only the renderer wants them, once.
typedef struct Image {
    const Blob *blob;
    int width, height;
    uint64_t key; // equal for equal files
    // In place of a blob, for a canvas. See draw/painting.h.
    const struct Painting *painting;
} Image;

// RGBA with straight alpha, top row first. The owner frees `pixels`.
typedef struct Bitmap {
    int width, height;
    uint8_t *pixels;
} Bitmap;

// Turns it upside down.
void bitmap_flip(Bitmap *bitmap);

// The failure names the file. An oversized picture is refused before it is decoded.
bool image_decode(const Blob *blob, Bitmap *bitmap, Failure *failure);
// Replaces the contents of `png`.
void image_encode_png(const Bitmap *bitmap, Buffer *png);
bool image_write_png(const Bitmap *bitmap, const char *path, Failure *failure);
