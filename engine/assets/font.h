// TrueType and OpenType fonts, and the layout of text in them.
//
// Layout uses the font's unhinted design metrics, so it is the same on every machine and at every
// pixel density, and needs no GL. Invalid UTF-8 reads as U+FFFD.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"
#include "base/math/vec2.h"

typedef struct Font Font;

// Borrows the blob's bytes. What the font lacks is taken from `fallback`, which may be NULL.
Font *font_open(const Blob *blob, Font *fallback, Failure *failure);
// The embedded fonts. A program that never opens the monospaced one does not contain it.
Font *font_open_sans(void);
Font *font_open_mono(Font *fallback);
void font_close(Font *font);
// Equal for equal files.
uint64_t font_key(const Font *font);

typedef struct TextStyle {
    Font *font;
    double size;        // of the em
    double width;       // wrap to this; 0 for no wrapping
    double line_height; // as a multiple of the font's own; 0 for 1
    Vec2 anchor;        // the point of the block that lies at the origin, from (0, 0) to (1, 1)
} TextStyle;

typedef struct Glyph {
    Font *font;
    uint32_t index;
} Glyph;

typedef struct TextLine {
    const char *start, *end;
    double width;
    bool has_hyphen; // it ends at a soft hyphen, which then shows
} TextLine;

// Takes one line from *text, which becomes NULL after the last. Lines end at "\n", and wrap
// where Unicode allows, or inside a word that is wider than the limit.
TextLine text_next_line(const TextStyle *style, const char **text, const char *end);
// The widest line, and the height of all lines. An empty text is one line high.
Vec2 text_measure(const TextStyle *style, const char *text, size_t size);
// Visits each glyph with its origin on the baseline.
typedef void GlyphVisitor(void *context, Glyph glyph, Vec2 origin);
void text_layout(const TextStyle *style, const char *text, size_t size, GlyphVisitor *visit,
                 void *context);

// In ems.
double font_ascent(const Font *font);
double font_line_height(const Font *font);
Glyph font_glyph(Font *font, uint32_t code_point);
double font_advance(Glyph glyph);
double font_kerning(Glyph left, Glyph right);

// Coverage, a byte a pixel, valid until the font's next use. `left` and `top` lead from the origin
// to the first pixel, with y down.
typedef struct GlyphBitmap {
    const uint8_t *coverage;
    int width, height, pitch, left, top;
} GlyphBitmap;

// `shift` moves the outline right by a part of a pixel. A damaged glyph is empty.
GlyphBitmap font_rasterize(Glyph glyph, double pixel_size, double shift);
