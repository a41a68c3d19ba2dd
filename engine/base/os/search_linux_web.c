// glibc and musl have the two-way algorithm.
#include "base/os/search.h"

#include <string.h>

const char *search_bytes(const char *text, size_t text_size, const char *wanted, size_t size) {
    return memmem(text, text_size, wanted, size);
}
