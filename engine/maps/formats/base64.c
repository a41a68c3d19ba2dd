#include "maps/formats/base64.h"

#include <string.h>

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool base64_decode(const char *text, Buffer *bytes) {
    buffer_resize(bytes, strlen(text) / 4 * 3 + 3);
    size_t size = 0;
    uint32_t held = 0;
    for (int bits = 0; *text; text++) {
        const char *digit = strchr(ALPHABET, *text);
        if (!digit && !strchr(" \t\r\n=", *text)) return false;
        if (!digit) continue;

        held = held << 6 | (uint32_t)(digit - ALPHABET);
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        bytes->data[size++] = (char)(uint8_t)(held >> bits);
    }
    buffer_resize(bytes, size);
    return true;
}

void base64_encode(const void *bytes, size_t size, Buffer *text) {
    buffer_clear(text);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < size ? ((const uint8_t *)bytes)[i] : 0);

        char digits[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < 4 && at + i <= size; i++)
            digits[i] = ALPHABET[group >> (18 - 6 * i) & 63];
        buffer_append(text, digits, sizeof digits);
    }
}
