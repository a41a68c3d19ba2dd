// Multiplies a picture by a smaller one, which is stretched over it with bilinear filtering.
#pragma once

#include "base/buffer.h"

typedef struct MultiplyTap {
    int first, second;
    uint32_t share; // of the second, from 0 to 256
} MultiplyTap;

// Zero is ready.
typedef struct Multiplier {
    ARRAY(uint32_t) map;  // the smaller picture, which the caller fills in
    ARRAY(uint32_t) rows; // two of its rows, stretched
    ARRAY(MultiplyTap) columns;
} Multiplier;

typedef struct MultiplySizes {
    int width, height;
    int pitch; // of the picture: at least 3 more than its width
    int map_width, map_height;
} MultiplySizes;

void multiply_free(Multiplier *multiplier);
// Both have four bytes to a pixel, in the same order.
void multiply_pixels(Multiplier *multiplier, uint32_t *pixels, MultiplySizes sizes);
