#include "assets/line_break.h"

#include "base/buffer.h"

#include <stdlib.h>

// The standard's name follows each class.
typedef enum BreakClass {
    START,
    LETTER,       // AL
    DIGIT,        // NU
    IDEOGRAPH,    // ID, and Hangul
    SPACE,        // SP
    ZERO_SPACE,   // ZW
    MARK,         // CM
    JOINER,       // WJ
    GLUE,         // GL
    OPEN,         // OP
    WIDE_OPEN,    // OP, of East Asian width
    CLOSE,        // CL
    PARENTHESIS,  // CP
    EXCLAMATION,  // EX
    SEPARATOR,    // IS
    SLASH,        // SY
    QUOTE,        // QU
    NONSTARTER,   // NS and CJ
    DASH,         // B2
    BREAK_AFTER,  // BA
    BREAK_BEFORE, // BB
    HYPHEN,       // HY
    ELLIPSIS,     // IN
    PREFIX,       // PR
    POSTFIX,      // PO
    FLAG_HALF,    // RI
} BreakClass;

enum { ZERO_WIDTH_JOINER = 0x200D };

typedef struct ClassRange {
    uint32_t first, last;
    BreakClass class;
} ClassRange;

// Both tables are in order. What is in neither is a letter.
// clang-format off
static const ClassRange PUNCTUATION[] = {
    {0x00, 0x08, MARK}, {0x09, 0x09, SPACE}, {0x0D, 0x0D, SPACE}, {0x0E, 0x1F, MARK},
    {0x20, 0x20, SPACE}, {0x21, 0x21, EXCLAMATION}, {0x22, 0x22, QUOTE}, {0x24, 0x24, PREFIX},
    {0x25, 0x25, POSTFIX}, {0x27, 0x27, QUOTE}, {0x28, 0x28, OPEN}, {0x29, 0x29, PARENTHESIS},
    {0x2B, 0x2B, PREFIX}, {0x2C, 0x2C, SEPARATOR}, {0x2D, 0x2D, HYPHEN}, {0x2E, 0x2E, SEPARATOR},
    {0x2F, 0x2F, SLASH}, {0x30, 0x39, DIGIT}, {0x3A, 0x3B, SEPARATOR}, {0x3F, 0x3F, EXCLAMATION},
    {0x5B, 0x5B, OPEN}, {0x5C, 0x5C, PREFIX}, {0x5D, 0x5D, PARENTHESIS}, {0x7B, 0x7B, OPEN},
    {0x7C, 0x7C, BREAK_AFTER}, {0x7D, 0x7D, CLOSE}, {0x7F, 0x84, MARK}, {0x86, 0x9F, MARK},
    {0xA0, 0xA0, GLUE}, {0xA1, 0xA1, OPEN}, {0xA2, 0xA2, POSTFIX}, {0xA3, 0xA5, PREFIX},
    {0xAB, 0xAB, QUOTE}, {0xAD, 0xAD, BREAK_AFTER}, {0xB0, 0xB0, POSTFIX}, {0xB1, 0xB1, PREFIX},
    {0xB4, 0xB4, BREAK_BEFORE}, {0xBB, 0xBB, QUOTE}, {0xBF, 0xBF, OPEN}, {0x300, 0x34E, MARK},
    {0x34F, 0x34F, GLUE}, {0x350, 0x35B, MARK}, {0x35C, 0x362, GLUE}, {0x363, 0x36F, MARK},
    {0x37E, 0x37E, SEPARATOR}, {0x483, 0x489, MARK}, {0x589, 0x589, SEPARATOR},
    {0x58A, 0x58A, BREAK_AFTER}, {0x591, 0x5BD, MARK}, {0x5BE, 0x5BE, BREAK_AFTER},
    {0x60C, 0x60C, SEPARATOR}, {0x610, 0x61A, MARK}, {0x61F, 0x61F, EXCLAMATION},
    {0x64B, 0x65F, MARK}, {0x660, 0x669, DIGIT}, {0x964, 0x965, BREAK_AFTER},
    {0xF0B, 0xF0B, BREAK_AFTER}, {0x1160, 0x11FF, MARK}, {0x1AB0, 0x1ACE, MARK},
    {0x1DC0, 0x1DFF, MARK}, {0x2000, 0x2006, BREAK_AFTER}, {0x2007, 0x2007, GLUE},
    {0x2008, 0x200A, BREAK_AFTER}, {0x200B, 0x200B, ZERO_SPACE}, {0x200C, 0x200F, MARK},
    {0x2010, 0x2010, BREAK_AFTER}, {0x2011, 0x2011, GLUE}, {0x2012, 0x2013, BREAK_AFTER},
    {0x2014, 0x2014, DASH}, {0x2018, 0x2019, QUOTE}, {0x201A, 0x201A, OPEN},
    {0x201B, 0x201D, QUOTE}, {0x201E, 0x201E, OPEN}, {0x201F, 0x201F, QUOTE},
    {0x2024, 0x2026, ELLIPSIS}, {0x2027, 0x2027, BREAK_AFTER}, {0x202A, 0x202E, MARK},
    {0x202F, 0x202F, GLUE}, {0x2030, 0x2037, POSTFIX}, {0x2039, 0x203A, QUOTE},
    {0x203C, 0x203D, NONSTARTER}, {0x2047, 0x2049, NONSTARTER}, {0x2060, 0x2060, JOINER},
    {0x2066, 0x206F, MARK}, {0x20A9, 0x20B5, PREFIX}, {0x20B9, 0x20BA, PREFIX},
    {0x20BD, 0x20BD, PREFIX}, {0x20D0, 0x20F0, MARK}, {0x2103, 0x2103, POSTFIX},
    {0x2109, 0x2109, POSTFIX}, {0x2116, 0x2116, PREFIX}, {0x2212, 0x2212, PREFIX},
    {0x22EF, 0x22EF, ELLIPSIS}, {0x3000, 0x3000, BREAK_AFTER}, {0x3001, 0x3002, CLOSE},
    {0x3005, 0x3005, NONSTARTER}, {0x3008, 0x3008, WIDE_OPEN}, {0x3009, 0x3009, CLOSE},
    {0x300A, 0x300A, WIDE_OPEN}, {0x300B, 0x300B, CLOSE}, {0x300C, 0x300C, WIDE_OPEN},
    {0x300D, 0x300D, CLOSE}, {0x300E, 0x300E, WIDE_OPEN}, {0x300F, 0x300F, CLOSE},
    {0x3010, 0x3010, WIDE_OPEN}, {0x3011, 0x3011, CLOSE}, {0x3014, 0x3014, WIDE_OPEN},
    {0x3015, 0x3015, CLOSE}, {0x3016, 0x3016, WIDE_OPEN}, {0x3017, 0x3017, CLOSE},
    {0x3018, 0x3018, WIDE_OPEN}, {0x3019, 0x3019, CLOSE}, {0x301A, 0x301A, WIDE_OPEN},
    {0x301B, 0x301B, CLOSE}, {0x301C, 0x301C, NONSTARTER}, {0x301D, 0x301D, WIDE_OPEN},
    {0x301E, 0x301F, CLOSE}, {0x302A, 0x302F, MARK}, {0x303B, 0x303C, NONSTARTER},
    {0x3041, 0x3041, NONSTARTER}, {0x3043, 0x3043, NONSTARTER}, {0x3045, 0x3045, NONSTARTER},
    {0x3047, 0x3047, NONSTARTER}, {0x3049, 0x3049, NONSTARTER}, {0x3063, 0x3063, NONSTARTER},
    {0x3083, 0x3083, NONSTARTER}, {0x3085, 0x3085, NONSTARTER}, {0x3087, 0x3087, NONSTARTER},
    {0x308E, 0x308E, NONSTARTER}, {0x3095, 0x3096, NONSTARTER}, {0x3099, 0x309A, MARK},
    {0x309B, 0x309E, NONSTARTER}, {0x30A0, 0x30A1, NONSTARTER}, {0x30A3, 0x30A3, NONSTARTER},
    {0x30A5, 0x30A5, NONSTARTER}, {0x30A7, 0x30A7, NONSTARTER}, {0x30A9, 0x30A9, NONSTARTER},
    {0x30C3, 0x30C3, NONSTARTER}, {0x30E3, 0x30E3, NONSTARTER}, {0x30E5, 0x30E5, NONSTARTER},
    {0x30E7, 0x30E7, NONSTARTER}, {0x30EE, 0x30EE, NONSTARTER}, {0x30F5, 0x30F6, NONSTARTER},
    {0x30FB, 0x30FE, NONSTARTER}, {0x31F0, 0x31FF, NONSTARTER}, {0xFE00, 0xFE0F, MARK},
    {0xFE20, 0xFE2F, MARK}, {0xFEFF, 0xFEFF, JOINER}, {0xFF01, 0xFF01, EXCLAMATION},
    {0xFF04, 0xFF04, PREFIX}, {0xFF05, 0xFF05, POSTFIX}, {0xFF08, 0xFF08, WIDE_OPEN},
    {0xFF09, 0xFF09, CLOSE}, {0xFF0C, 0xFF0C, CLOSE}, {0xFF0E, 0xFF0E, CLOSE},
    {0xFF1A, 0xFF1B, NONSTARTER}, {0xFF1F, 0xFF1F, EXCLAMATION}, {0xFF3B, 0xFF3B, WIDE_OPEN},
    {0xFF3D, 0xFF3D, CLOSE}, {0xFF5B, 0xFF5B, WIDE_OPEN}, {0xFF5D, 0xFF5D, CLOSE},
    {0xFF5F, 0xFF5F, WIDE_OPEN}, {0xFF60, 0xFF61, CLOSE}, {0xFF62, 0xFF62, WIDE_OPEN},
    {0xFF63, 0xFF64, CLOSE}, {0xFF65, 0xFF65, NONSTARTER}, {0xFF67, 0xFF70, NONSTARTER},
    {0xFF9E, 0xFF9F, NONSTARTER}, {0xFFE0, 0xFFE0, POSTFIX}, {0xFFE1, 0xFFE1, PREFIX},
    {0xFFE5, 0xFFE6, PREFIX}, {0x1F1E6, 0x1F1FF, FLAG_HALF}, {0x1F3FB, 0x1F3FF, MARK},
    {0xE0001, 0xE01EF, MARK},
};
static const ClassRange SCRIPTS[] = {
    {0x1100, 0x115F, IDEOGRAPH}, {0x2E80, 0x4DBF, IDEOGRAPH}, {0x4E00, 0xA4CF, IDEOGRAPH},
    {0xAC00, 0xD7A3, IDEOGRAPH}, {0xF900, 0xFAFF, IDEOGRAPH}, {0xFE30, 0xFE6F, IDEOGRAPH},
    {0xFF02, 0xFFE4, IDEOGRAPH}, {0x1F000, 0x1FAFF, IDEOGRAPH}, {0x20000, 0x3FFFD, IDEOGRAPH},
};
// clang-format on

static int compare_with_range(const void *key, const void *item) {
    uint32_t code_point = *(const uint32_t *)key;
    const ClassRange *range = item;
    return (code_point > range->last) - (code_point < range->first);
}

static BreakClass class_of(uint32_t code_point) {
    if (code_point >= 'a' && code_point <= 'z') return LETTER;

    const ClassRange *range =
        bsearch(&code_point, PUNCTUATION, COUNT_OF(PUNCTUATION), sizeof *range, compare_with_range);
    if (!range)
        range = bsearch(&code_point, SCRIPTS, COUNT_OF(SCRIPTS), sizeof *range, compare_with_range);
    return range ? range->class : LETTER;
}

// A rule keeps any of the classes `before` together with any of those `after`.
typedef struct PairRule {
    uint32_t before, after;
    bool spans_spaces;
} PairRule;

#define OF(class) (1U << (class))
#define ANY (~0U)
#define OPENING (OF(OPEN) | OF(WIDE_OPEN))
#define CLOSING (OF(CLOSE) | OF(PARENTHESIS))
#define WORD (OF(LETTER) | OF(DIGIT))
#define AFFIX (OF(PREFIX) | OF(POSTFIX))

static const PairRule RULES[] = {
    {WORD | AFFIX | OF(SEPARATOR) | OF(PARENTHESIS), WORD},             // LB23 to 25, 28 to 30
    {OF(START), ANY, true},                                             // LB2
    {ANY, OF(JOINER), true},                                            // LB11
    {OF(JOINER) | OF(GLUE), ANY},                                       // LB11, 12
    {~(OF(BREAK_AFTER) | OF(HYPHEN)), OF(GLUE)},                        // LB12a
    {ANY, CLOSING | OF(EXCLAMATION) | OF(SEPARATOR) | OF(SLASH), true}, // LB13
    {OPENING, ANY, true},                                               // LB14
    {OF(QUOTE), OPENING, true},                                         // LB15
    {CLOSING, OF(NONSTARTER), true},                                    // LB16
    {OF(DASH), OF(DASH), true},                                         // LB17
    {OF(QUOTE) | OF(BREAK_BEFORE), ANY},                                // LB19, 21
    {ANY, OF(QUOTE) | OF(BREAK_AFTER) | OF(HYPHEN) | OF(NONSTARTER)},   // LB19, 21
    {ANY, OF(ELLIPSIS)},                                                // LB22
    {OF(PREFIX), OF(IDEOGRAPH)},                                        // LB23a
    {OF(IDEOGRAPH), OF(POSTFIX)},                                       // LB23a
    {WORD | CLOSING, AFFIX},                                            // LB24, 25
    {AFFIX, OPENING},                                                   // LB25
    {OF(HYPHEN) | OF(SLASH), OF(DIGIT)},                                // LB25
    {WORD, OF(OPEN)},                                                   // LB30
};

static bool are_kept_together(BreakClass before, BreakClass after, bool has_space) {
    for (const PairRule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        bool matches = (rule->before & OF(before)) && (rule->after & OF(after));
        if (matches && (rule->spans_spaces || !has_space)) return true;
    }
    return false;
}

bool line_break_before(LineBreaker *breaker, uint32_t code_point) {
    const LineBreaker last = *breaker;
    BreakClass class = class_of(code_point);
    breaker->after_joiner = code_point == ZERO_WIDTH_JOINER;
    breaker->after_space = class == SPACE;
    if (class == SPACE) return false;

    // A mark takes the class of what it follows. With nothing to follow, it is a letter (LB9, 10).
    bool has_base = !last.after_space && last.before != START && last.before != ZERO_SPACE;
    if (class == MARK && has_base) return false;
    if (class == MARK) class = LETTER;

    // Two regional indicators make one flag (LB30a).
    bool ends_flag = class == FLAG_HALF && last.before == FLAG_HALF && !last.after_space;
    breaker->before = (uint8_t)(ends_flag ? IDEOGRAPH : class);

    if (class == ZERO_SPACE || ends_flag || last.after_joiner) return false;
    return last.before == ZERO_SPACE || !are_kept_together(last.before, class, last.after_space);
}

bool line_break_is_mark(uint32_t code_point) {
    return class_of(code_point) == MARK;
}
