// Fonts through FreeType: opening, metrics in ems, and rasterising glyphs.
#include "assets/font.h"

#include "base/bytes.h"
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

enum { ASCII_COUNT = 128 };
// An outline wider than this many ems is taken for damage, rather than given memory.
enum { LARGEST_GLYPH = 8 };

static const char NO_FONT[] = "is not a TrueType or OpenType font, or is damaged";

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
// An sfnt file's header has the count of tables at byte 4. A record for each table follows: a tag,
// a checksum, an offset and a length, of four bytes each.
static bool tables_are_whole(const Blob *blob) {
    enum { HEADER_SIZE = 12, RECORD_SIZE = 16 };
    if (blob->size < HEADER_SIZE) return false;
    if (!is_plain_sfnt(blob)) return true;

    size_t count = (size_t)bytes_load_big_endian(blob->data + 4, 2);
    if (HEADER_SIZE + RECORD_SIZE * count > blob->size) return false;

    for (size_t i = 0; i < count; i++) {
        const char *record = blob->data + HEADER_SIZE + RECORD_SIZE * i;
        uint64_t offset = bytes_load_big_endian(record + 8, 4);
        uint64_t length = bytes_load_big_endian(record + 12, 4);
        if (offset + length > blob->size) return false;
    }
    return true;
}

static bool open_face(Font *font, const Blob *blob) {
    if (!is_known_format(blob) || !tables_are_whole(blob)) return false;
    if (FT_Init_FreeType(&font->library) != 0) return false;

    const FT_Byte *bytes = (const FT_Byte *)blob->data;
    return FT_New_Memory_Face(font->library, bytes, (FT_Long)blob->size, 0, &font->face) == 0;
}

static bool has_table(FT_Face face, FT_ULong tag) {
    FT_ULong size = 0;
    return FT_Load_Sfnt_Table(face, tag, 0, NULL, &size) == 0;
}

static bool has_any_outline(FT_Face face) {
    FT_UInt index = 0;
    for (FT_ULong code = FT_Get_First_Char(face, &index); index != 0;
         code = FT_Get_Next_Char(face, code, &index))
        if (FT_Load_Glyph(face, index, FT_LOAD_NO_SCALE) == 0 && face->glyph->outline.n_points > 2)
            return true;
    return false;
}

// What keeps a face from being drawn, or NULL. A colour font may have plain outlines too.
static const char *find_problem(FT_Face face) {
    bool has_color = has_table(face, TTAG_CBDT) || has_table(face, TTAG_sbix) ||
                     has_table(face, TTAG_COLR) || has_table(face, FT_MAKE_TAG('S', 'V', 'G', ' '));
    bool is_scalable = FT_IS_SCALABLE(face) && face->units_per_EM > 0 && face->num_glyphs > 0;
    if (has_color && !(is_scalable && has_any_outline(face)))
        return "is a colour font, and text is drawn only from plain outlines; for emoji, use "
               "images or a one-colour font such as Noto Emoji";
    if (!is_scalable && has_table(face, TTAG_EBDT))
        return "is a bitmap font, and text is drawn only from outlines";
    return is_scalable ? NULL : NO_FONT;
}

Font *font_open(const Blob *blob, Font *fallback, Failure *failure) {
    Font *font = memory_zeroed(sizeof *font);
    *font = (Font){.fallback = fallback, .key = hash_of(blob->data, blob->size)};
    const char *problem = open_face(font, blob) ? find_problem(font->face) : NO_FONT;
    if (problem) {
        font_close(font);
        failure_set(failure, "%s %s", blob->path, problem);
        return NULL;
    }

    // Some builds of FreeType also kern by the GPOS table, which would change what a text measures.
    font->has_kerning = has_table(font->face, TTAG_kern);

    font->em = 1.0 / font->face->units_per_EM;
    font->advances = memory_zeroed((size_t)font->face->num_glyphs * sizeof *font->advances);
    for (uint32_t i = 0; i < ASCII_COUNT; i++) font->ascii[i] = FT_Get_Char_Index(font->face, i);
    return font;
}

Font *font_open_sans(void) {
    Blob blob = {
        .path = embedded_sans->name, .data = embedded_sans->data, .size = embedded_sans->size};
    Font *font = font_open(&blob, NULL, &(Failure){0});
    assert(font);

    // Its bytes differ between builds, and a canvas's hash takes in the key.
    font->key = hash_of(blob.path, strlen(blob.path));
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
        if (index > 0 && index < (uint32_t)source->face->num_glyphs)
            return (Glyph){.font = source, .index = index};
    }

    // Glyph 0 is the sign for a missing character.
    return (Glyph){.font = font, .index = 0};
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
    // FreeType counts in 64ths of a pixel, and its matrices in 65536ths.
    FT_Fixed scale = (FT_Fixed)(pixel_size * font->em * 64 * 65536);
    FT_Outline_Transform(&slot->outline, &(FT_Matrix){scale, 0, 0, scale});
    FT_Outline_Translate(&slot->outline, (FT_Pos)(shift * 64), 0);

    FT_BBox box;
    FT_Outline_Get_CBox(&slot->outline, &box);
    double left = floor((double)box.xMin / 64);
    double bottom = floor((double)box.yMin / 64);
    double width = ceil((double)box.xMax / 64) - left;
    double height = ceil((double)box.yMax / 64) - bottom;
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

    return (GlyphBitmap){
        .coverage = target.buffer,
        .width = (int)width,
        .height = (int)height,
        .pitch = (int)width,
        .left = (int)left,
        .top = (int)-(bottom + height),
    };
}
