// Breaks text into lines and places its glyphs.
#include "assets/font.h"

#include "base/utf8.h"

enum { SPACES_PER_TAB = 4 };

// A place along one line.
typedef struct Caret {
    const TextStyle *style;
    double x;
    Glyph last; // with no font after a blank
    double last_x;
} Caret;

static bool is_blank(uint32_t code_point) {
    return code_point == ' ' || code_point == '\t' || code_point == '\r';
}

static void caret_advance(Caret *caret, uint32_t code_point) {
    double size = caret->style->size;
    bool blank = is_blank(code_point);
    Glyph glyph = font_glyph(caret->style->font, blank ? ' ' : code_point);
    double advance = font_advance(glyph) * size;

    if (code_point == '\r') {
        advance = 0;
    } else if (code_point == '\t' && advance > 0) {
        // The small excess moves a caret that is on a tab stop, but for rounding, to the next.
        double stop = advance * SPACES_PER_TAB;
        advance = (floor(caret->x / stop + 1e-9) + 1) * stop - caret->x;
    } else if (!blank) {
        caret->x += font_kerning(caret->last, glyph) * size;
    }

    caret->last = blank ? (Glyph){0} : glyph;
    caret->last_x = caret->x;
    caret->x += advance;
}

// Blanks never wrap, so those at the end count only as far as the limit.
static double caret_width(const Caret *caret) {
    double limit = caret->style->width;
    return limit > 0 && !caret->last.font ? fmin(caret->x, limit) : caret->x;
}

TextLine text_next_line(const TextStyle *style, const char **text, const char *end) {
    const char *start = *text;
    const char *at = start;
    Caret caret = {.style = style};

    // The line as far as the blanks before this word, and where the word starts unless it is first.
    TextLine to_last_word = {.start = start, .end = start};
    const char *word = NULL;

    while (at < end && *at != '\n') {
        TextLine so_far = {.start = start, .end = at, .width = caret_width(&caret)};
        bool in_word = caret.last.font != NULL;
        uint32_t code_point = utf8_decode(&at, end);
        caret_advance(&caret, code_point);

        if (is_blank(code_point)) {
            if (in_word) to_last_word = so_far;
            if (to_last_word.end > start) word = at;
        } else if (style->width > 0 && caret.x > style->width && so_far.end > start) {
            *text = word ? word : so_far.end;
            return word ? to_last_word : so_far;
        }
    }

    *text = at < end ? at + 1 : NULL;
    return (TextLine){.start = start, .end = at, .width = caret_width(&caret)};
}

static double line_step(const TextStyle *style) {
    double spacing = style->line_height > 0 ? style->line_height : 1;
    return font_line_height(style->font) * style->size * spacing;
}

Vec2 text_measure(const TextStyle *style, const char *text, size_t size) {
    double widest = 0;
    int lines = 0;
    for (const char *end = text + size; text; lines++)
        widest = fmax(widest, text_next_line(style, &text, end).width);

    double first_height = font_line_height(style->font) * style->size;
    return (Vec2){widest, first_height + (lines - 1) * line_step(style)};
}

void text_layout(const TextStyle *style, const char *text, size_t size, GlyphVisitor *visit,
                 void *context) {
    double baseline = font_ascent(style->font) * style->size;
    if (style->anchor.y != 0) baseline -= style->anchor.y * text_measure(style, text, size).y;

    for (const char *end = text + size; text;) {
        TextLine line = text_next_line(style, &text, end);
        double left = -style->anchor.x * line.width;
        Caret caret = {.style = style};
        for (const char *at = line.start; at < line.end;) {
            caret_advance(&caret, utf8_decode(&at, line.end));
            if (caret.last.font) visit(context, caret.last, (Vec2){left + caret.last_x, baseline});
        }
        baseline += line_step(style);
    }
}
