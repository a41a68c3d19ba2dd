// Glyphs, rasterised at the size they are shown and packed on shelves in one texture of fixed size.
// Zero is an empty atlas.
#pragma once

#include "assets/font.h"
#include "render/gl/gl.h"

enum { ATLAS_SIDE = 2048, ATLAS_STEPS = 4 };

// Its rectangle includes a clear border of one texel, and is empty for a blank glyph.
typedef struct AtlasGlyph {
    uint64_t key;
    int16_t x, y, width, height, left, top;
} AtlasGlyph;

typedef struct Atlas {
    GLuint texture;
    AtlasGlyph *slots;
    int count;
    int shelf_x, shelf_y, shelf_height;
    Buffer staging;
} Atlas;

void atlas_free(Atlas *atlas);
// `size` and `shift` count in ATLAS_STEPS to a pixel. NULL when the atlas is full: draw what uses
// it, clear it and ask again, which then succeeds. May change what is bound to unit 0.
const AtlasGlyph *atlas_get(Atlas *atlas, Glyph glyph, int size, int shift);
void atlas_clear(Atlas *atlas);
