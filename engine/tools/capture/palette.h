// Chooses a few colours to stand for many, by cutting the colour space where it varies most.
//
//     palette_clear(palette);
//     for (each pixel) palette_add(palette, pixel);
//     int count = palette_choose(palette, 255, colors);
//     for (each pixel) index = palette_index(palette, pixel);
//
// A pixel is three bytes: red, green and blue.
#pragma once

#include <stdint.h>

typedef struct Palette Palette;

enum { PALETTE_LIMIT = 256 };

Palette *palette_create(void);
void palette_destroy(Palette *palette);

void palette_clear(Palette *palette);
void palette_add(Palette *palette, const uint8_t *pixel);
// Returns how many colours it chose.
int palette_choose(Palette *palette, int limit, uint8_t colors[PALETTE_LIMIT][3]);
// Of a pixel that was added.
uint8_t palette_index(const Palette *palette, const uint8_t *pixel);
