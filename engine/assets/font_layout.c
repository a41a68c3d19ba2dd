// Breaks text into lines and places its glyphs.
#include "assets/font.h"

#include "assets/line_break.h"
#include "base/utf8.h"

enum { SPACES_PER_TAB = 4, SOFT_HYPHEN = 0xAD };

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

static bool is_line_end(uint32_t code_point) {
    return code_point == '\n' || code_point == 0x85 || code_point == 0x2028 || code_point == 0x2029;
}

// Hints for breaking, joining and direction, variation selectors, and the byte order mark.
static bool is_invisible(uint32_t code_point) {
    static const uint32_t RANGES[][2] = {
        {SOFT_HYPHEN, SOFT_HYPHEN}, {0x200B, 0x200F}, {0x202A, 0x202E},   {0x2060, 0x206F},
        {0xFE00, 0xFE0F},           {0xFEFF, 0xFEFF}, {0xE0000, 0xE0FFF},
    };
    for (size_t i = 0; i < COUNT_OF(RANGES) && code_point >= RANGES[i][0]; i++)
        if (code_point <= RANGES[i][1]) return true;
    return false;
}

// Returns whether the character has a glyph to draw.
static bool caret_advance(Caret *caret, uint32_t code_point) {
    if (is_invisible(code_point)) return false;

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
    return !blank;
}

// Blanks never wrap, so those at the end count only as far as the limit.
static double caret_width(const Caret *caret) {
    double limit = caret->style->width;
    return limit > 0 && !caret->last.font ? fmin(caret->x, limit) : caret->x;
}

static TextLine hyphenated(TextLine line, Caret caret) {
    caret_advance(&caret, '-');
    line.width = caret.x;
    line.has_hyphen = true;
    return line;
}

TextLine text_next_line(const TextStyle *style, const char **text, const char *end) {
    const char *start = *text;
    Caret caret = {.style = style};
    LineBreaker breaker = {0};
    uint32_t previous = 0;

    // The line as far as its last glyph; and as far as the last break, with where the next starts.
    TextLine inked = {.start = start, .end = start};
    TextLine broken = inked;
    const char *rest = NULL;

    for (const char *at = start; at < end;) {
        const char *here = at;
        TextLine so_far = {.start = start, .end = here, .width = caret_width(&caret)};
        uint32_t code_point = utf8_decode(&at, end);
        if (is_line_end(code_point)) {
            *text = at;
            return so_far;
        }

        if (style->width > 0 && line_break_before(&breaker, code_point) && inked.end > start) {
            TextLine line = previous == SOFT_HYPHEN ? hyphenated(inked, caret) : inked;
            if (!line.has_hyphen || line.width <= style->width) {
                broken = line;
                rest = here;
            }
        }
        previous = code_point;

        double before = caret.x;
        if (!caret_advance(&caret, code_point)) continue;
        bool overflows = style->width > 0 && caret.x > style->width && before > 0;
        if (overflows && (rest || !line_break_is_mark(code_point))) {
            *text = rest ? rest : here;
            return rest ? broken : so_far;
        }
        inked = (TextLine){.start = start, .end = at, .width = caret.x};
    }

    *text = NULL;
    return (TextLine){.start = start, .end = end, .width = caret_width(&caret)};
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
        for (const char *at = line.start; at < line.end;)
            if (caret_advance(&caret, utf8_decode(&at, line.end)))
                visit(context, caret.last, (Vec2){left + caret.last_x, baseline});
        if (line.has_hyphen && caret_advance(&caret, '-'))
            visit(context, caret.last, (Vec2){left + caret.last_x, baseline});
        baseline += line_step(style);
    }
}
