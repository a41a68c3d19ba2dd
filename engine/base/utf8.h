// UTF-8 that never fails: an invalid sequence reads as U+FFFD.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UTF8_REPLACEMENT = 0xFFFD, UTF8_MAX_BYTES = 4 };

// Reads one code point and advances *text, which is before `end`, by at least a byte.
uint32_t utf8_decode(const char **text, const char *end);
// Where the first invalid sequence starts, or NULL.
const char *utf8_find_invalid(const char *text, size_t size);
// Returns the number of bytes written.
size_t utf8_encode(uint32_t code_point, char out[UTF8_MAX_BYTES]);
