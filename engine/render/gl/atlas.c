#include "render/gl/atlas.h"

#include "render/gl/textures.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_BITS = 14, SLOT_COUNT = 1 << SLOT_BITS, MOST_GLYPHS = SLOT_COUNT * 3 / 4 };

void atlas_free(Atlas *atlas) {
    glDeleteTextures(1, &atlas->texture);
    free(atlas->slots);
    buffer_free(&atlas->staging);
}

void atlas_clear(Atlas *atlas) {
    memset(atlas->slots, 0, SLOT_COUNT * sizeof *atlas->slots);
    atlas->count = atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = 0;
}

static bool find_room(Atlas *atlas, AtlasGlyph *glyph) {
    if (atlas->shelf_x + glyph->width > ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + glyph->height > ATLAS_SIDE) return false;

    glyph->x = (int16_t)atlas->shelf_x;
    glyph->y = (int16_t)atlas->shelf_y;
    atlas->shelf_x += glyph->width;
    if (glyph->height > atlas->shelf_height) atlas->shelf_height = glyph->height;
    return true;
}

// As premultiplied white, so that glyphs are drawn as any other sprite is.
static void upload(Atlas *atlas, const AtlasGlyph *glyph, const GlyphBitmap *bitmap) {
    size_t pitch = (size_t)glyph->width * 4;
    buffer_resize(&atlas->staging, pitch * (size_t)glyph->height);
    memset(atlas->staging.data, 0, atlas->staging.size);

    for (size_t y = 0; y < (size_t)bitmap->height; y++) {
        char *row = atlas->staging.data + (y + 1) * pitch + 4;
        for (size_t x = 0; x < (size_t)bitmap->width; x++)
            memset(row + x * 4, bitmap->coverage[y * (size_t)bitmap->pitch + x], 4);
    }

    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, glyph->x, glyph->y, glyph->width, glyph->height, GL_RGBA,
                    GL_UNSIGNED_BYTE, atlas->staging.data);
}

const AtlasGlyph *atlas_get(Atlas *atlas, Glyph glyph, int size, int shift) {
    if (!atlas->slots) {
        atlas->slots = memory_zeroed(SLOT_COUNT * sizeof *atlas->slots);
        atlas->texture = texture_create(ATLAS_SIDE, ATLAS_SIDE, NULL);
    }

    // An open-addressed table with Fibonacci hashing. Bit 0 tells a key from an empty slot.
    uint64_t key = font_key(glyph.font) ^
                   ((uint64_t)glyph.index << 32 | (uint64_t)size << 8 | (uint64_t)shift << 1);
    key |= 1;
    size_t slot = (size_t)(key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS));
    for (; atlas->slots[slot].key; slot = (slot + 1) % SLOT_COUNT)
        if (atlas->slots[slot].key == key) return &atlas->slots[slot];
    if (atlas->count == MOST_GLYPHS) return NULL;

    GlyphBitmap bitmap =
        font_rasterize(glyph, (double)size / ATLAS_STEPS, (double)shift / ATLAS_STEPS);
    AtlasGlyph made = {.key = key};
    if (bitmap.coverage && bitmap.width + 2 <= ATLAS_SIDE && bitmap.height + 2 <= ATLAS_SIDE) {
        made = (AtlasGlyph){
            .key = key,
            .width = (int16_t)(bitmap.width + 2),
            .height = (int16_t)(bitmap.height + 2),
            .left = (int16_t)(bitmap.left - 1),
            .top = (int16_t)(bitmap.top - 1),
        };
        if (!find_room(atlas, &made)) return NULL;
        upload(atlas, &made, &bitmap);
    }

    atlas->count++;
    atlas->slots[slot] = made;
    return &atlas->slots[slot];
}
