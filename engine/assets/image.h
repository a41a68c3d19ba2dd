// PNG, JPEG and Aseprite pictures.
#pragma once

#include "assets/animation.h"
#include "assets/blob.h"
#include "base/failure.h"

enum { IMAGE_MAX_SIDE = 8192 };

// Other ways to read a file than the plain one, which is zero.
typedef struct ImageOptions {
    const char *layers; // of an Aseprite file, to show alone: each name ends in "\n". Or NULL
    bool has_color_key;
    uint8_t color_key[3]; // pixels of this colour are made clear
} ImageOptions;

// A file that is known to decode. The pixels are not kept: only the renderer wants them, once.
typedef struct Image {
    const Blob *blob;
    int width, height;
    uint64_t key; // equal for equal files and options
    ImageOptions options;
    Animation animation; // of an Aseprite file, whose frames make up the picture; else empty
    int frame_width, frame_height; // of the first frame, at the top left; or of the whole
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
// The same with options. The caller frees the animation.
bool image_decode_with(const Blob *blob, ImageOptions options, Bitmap *bitmap, Animation *animation,
                       Failure *failure);
// Decodes an image again.
bool image_pixels(const Image *image, Bitmap *bitmap, Failure *failure);
// Replaces the contents of `png`.
void image_encode_png(const Bitmap *bitmap, Buffer *png);
bool image_write_png(const Bitmap *bitmap, const char *path, Failure *failure);
