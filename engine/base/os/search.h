// Finding bytes among bytes, in time that grows with their sum and not their product.
#pragma once

#include <stddef.h>

// The first place in `text` that has `wanted`, or NULL. Nothing is found at once, at the start.
const char *search_bytes(const char *text, size_t text_size, const char *wanted, size_t size);
