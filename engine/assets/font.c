#include "assets/font.h"

#include "base/embedded.h"
#include "base/hash.h"

#include <assert.h>
#include <ft2build.h>
#include <stdlib.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H

extern const EmbeddedFile embedded_sans[];

// An outline wider than this many ems is taken for damage, rather than given memory.
enum { ASCII_COUNT = 128, LARGEST_GLYPH = 8 };

struct Font {
    FT_Library library;
    FT_Face face;
    Font *fallback;
    uint64_t key;
    bool has_kerning;
    double em; // one design unit, in ems
    uint32_t ascii[ASCII_COUNT];
    int32_t *advances; // by glyph: one more than its advance in design units, or 0 until known
    Buffer coverage;
};

static bool is_plain_sfnt(const Blob *blob) {
    return (blob->size >= 4 && memcmp(blob->data, "\0\1\0\0", 4) == 0) ||
           blob_starts_with(blob, "OTTO") || blob_starts_with(blob, "true");
}

// Which other formats FreeType reads depends on its build, and the web's reads none.
static bool is_known_format(const Blob *blob) {
    return is_plain_sfnt(blob) || blob_starts_with(blob, "ttcf") || blob_starts_with(blob, "wOFF");
}

// FreeType reads tables on demand, so a half-written file would open and then lose its glyphs.
static bool tables_are_whole(const Blob *blob) {
    const uint8_t *bytes = (const uint8_t *)blob->data;
    if (blob->size < 12) return false;
    if (!is_plain_sfnt(blob)) return true;
    size_t count = (size_t)bytes[4] << 8 | bytes[5];
    if (12 + 16 * count > blob->size) return false;
    for (const uint8_t *entry = bytes + 12; count-- > 0; entry += 16) {
        uint64_t end = 0;
        for (int i = 0; i < 4; i++) end += (uint64_t)(entry[8 + i] + entry[12 + i]) << (24 - 8 * i);
        if (end > blob->size) return false;
    }
    return true;
}

Font *font_open(const Blob *blob, Font *fallback, Failure *failure) {
    Font *font = memory_zeroed(sizeof *font);
    *font = (Font){.fallback = fallback, .key = hash_of(blob->data, blob->size)};
    if (!is_known_format(blob) || !tables_are_whole(blob) || FT_Init_FreeType(&font->library) ||
        FT_New_Memory_Face(font->library, (const FT_Byte *)blob->data, (FT_Long)blob->size, 0,
                           &font->face) ||
        !FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0 ||
        font->face->num_glyphs < 1) {
        font_close(font);
        failure_set(failure, "%s is not a TrueType or OpenType font, or is damaged", blob->path);
        return NULL;
    }
    font->em = 1.0 / font->face->units_per_EM;
    // Some builds of FreeType also kern by the GPOS table, which would change what a text measures.
    FT_ULong kerning_size = 0;
    font->has_kerning = FT_Load_Sfnt_Table(font->face, TTAG_kern, 0, NULL, &kerning_size) == 0;
    font->advances = memory_zeroed((size_t)font->face->num_glyphs * sizeof *font->advances);
    for (uint32_t i = 0; i < ASCII_COUNT; i++) font->ascii[i] = FT_Get_Char_Index(font->face, i);
    return font;
}

Font *font_open_sans(void) {
    Blob blob = {0, embedded_sans->name, embedded_sans->data, embedded_sans->size};
    Font *font = font_open(&blob, NULL, &(Failure){0});
    assert(font);
    return font;
}

void font_close(Font *font) {
    if (!font) return;
    if (font->library) FT_Done_FreeType(font->library);
    free(font->advances);
    buffer_free(&font->coverage);
    free(font);
}

uint64_t font_key(const Font *font) {
    return font->key;
}

double font_ascent(const Font *font) {
    const FT_FaceRec *face = font->face;
    double gap = face->height - (face->ascender - face->descender);
    return (face->ascender + gap / 2) * font->em;
}

double font_line_height(const Font *font) {
    return font->face->height > 0 ? font->face->height * font->em : 1;
}

Glyph font_glyph(Font *font, uint32_t code_point) {
    for (Font *source = font; source; source = source->fallback) {
        uint32_t index = code_point < ASCII_COUNT ? source->ascii[code_point]
                                                  : FT_Get_Char_Index(source->face, code_point);
        if (index > 0 && index < (uint32_t)source->face->num_glyphs) return (Glyph){source, index};
    }
    return (Glyph){font, 0};
}

double font_advance(Glyph glyph) {
    int32_t *known = &glyph.font->advances[glyph.index];
    if (*known == 0) {
        FT_Fixed advance = 0;
        FT_Get_Advance(glyph.font->face, glyph.index, FT_LOAD_NO_SCALE, &advance);
        *known = 1 + (advance > 0 && advance <= UINT16_MAX ? (int32_t)advance : 0);
    }
    return (*known - 1) * glyph.font->em;
}

double font_kerning(Glyph left, Glyph right) {
    if (left.font != right.font || !right.font->has_kerning) return 0;
    FT_Vector kerning = {0};
    FT_Get_Kerning(right.font->face, left.index, right.index, FT_KERNING_UNSCALED, &kerning);
    return (double)kerning.x * right.font->em;
}

GlyphBitmap font_rasterize(Glyph glyph, double pixel_size, double shift) {
    Font *font = glyph.font;
    FT_GlyphSlot slot = font->face->glyph;
    if (FT_Load_Glyph(font->face, glyph.index, FT_LOAD_NO_SCALE) ||
        slot->format != FT_GLYPH_FORMAT_OUTLINE)
        return (GlyphBitmap){0};

    // Scaling the outline here allows sizes between whole pixels, which some fonts would round.
    FT_Fixed scale = (FT_Fixed)(pixel_size * font->em * 64 * 65536);
    FT_Outline_Transform(&slot->outline, &(FT_Matrix){scale, 0, 0, scale});
    FT_Outline_Translate(&slot->outline, (FT_Pos)(shift * 64), 0);
    FT_BBox box;
    FT_Outline_Get_CBox(&slot->outline, &box);
    double left = floor((double)box.xMin / 64), bottom = floor((double)box.yMin / 64);
    double width = ceil((double)box.xMax / 64) - left,
           height = ceil((double)box.yMax / 64) - bottom;
    if (width * height == 0 || fmax(width, height) > LARGEST_GLYPH * pixel_size + 2)
        return (GlyphBitmap){0};

    buffer_resize(&font->coverage, (size_t)(width * height));
    memset(font->coverage.data, 0, font->coverage.size);
    FT_Bitmap target = {.rows = (unsigned)height,
                        .width = (unsigned)width,
                        .pitch = (int)width,
                        .buffer = (unsigned char *)font->coverage.data,
                        .num_grays = 256,
                        .pixel_mode = FT_PIXEL_MODE_GRAY};
    FT_Outline_Translate(&slot->outline, (FT_Pos)left * -64, (FT_Pos)bottom * -64);
    if (FT_Outline_Get_Bitmap(font->library, &slot->outline, &target)) return (GlyphBitmap){0};
    return (GlyphBitmap){target.buffer, (int)width, (int)height,
                         (int)width,    (int)left,  (int)-(bottom + height)};
}
