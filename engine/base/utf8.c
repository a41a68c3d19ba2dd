// UTF-8 by RFC 3629: a lead byte that says how many follow, and six bits in each of those.
#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

// Within Unicode, and not a UTF-16 surrogate.
static bool is_scalar_value(uint32_t code_point) {
    return code_point <= 0x10FFFF && (code_point < 0xD800 || code_point > 0xDFFF);
}

uint32_t utf8_decode(const char **text, const char *end) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)*(*text)++;
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return UTF8_REPLACEMENT;

    int following = 1 + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code_point = lead & (0x3FU >> following);
    for (int i = 0; i < following; i++) {
        if (*text == end || ((unsigned char)**text & 0xC0) != 0x80) return UTF8_REPLACEMENT;
        code_point = code_point << 6 | ((unsigned char)*(*text)++ & 0x3F);
    }

    bool is_overlong = code_point < SMALLEST[following];
    return is_overlong || !is_scalar_value(code_point) ? UTF8_REPLACEMENT : code_point;
}

const char *utf8_find_invalid(const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        if (utf8_decode(&text, end) != UTF8_REPLACEMENT) continue;

        // The text may hold a real U+FFFD.
        if (text - start != 3 || memcmp(start, "\uFFFD", 3) != 0) return start;
    }
    return NULL;
}

size_t utf8_encode(uint32_t code_point, char out[UTF8_MAX_BYTES]) {
    static const uint32_t LEAD[] = {0, 0xC0, 0xE0, 0xF0};
    if (!is_scalar_value(code_point)) code_point = UTF8_REPLACEMENT;

    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    out[0] = (char)(LEAD[following] | code_point >> (6 * following));
    for (int i = 1; i <= following; i++)
        out[i] = (char)(0x80 | (code_point >> (6 * (following - i)) & 0x3F));
    return (size_t)following + 1;
}
