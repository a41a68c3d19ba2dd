// Base64, as in RFC 4648. Each function replaces the contents of its buffer.
#pragma once

#include "base/buffer.h"

// White space and padding are passed over. False for any other character outside the alphabet.
bool base64_decode(const char *text, Buffer *bytes);
void base64_encode(const void *bytes, size_t size, Buffer *text);
