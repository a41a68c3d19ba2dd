// Aseprite's blend modes, on pixels of RGBA with straight alpha.
#pragma once

#include <stdint.h>

// A mode is the number that the file has for it; 0 is normal.
enum { BLEND_MODE_COUNT = 19 };

// a * b / 255, rounded.
static inline int blend_product(int a, int b) {
    return (a * b + 127) / 255;
}

// Paints `source` over `backdrop`.
void blend_pixel(uint8_t *backdrop, const uint8_t *source, int opacity, int mode);
