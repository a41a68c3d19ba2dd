// WebAssembly has one flat memory, whose pages the browser commits when they are first touched.
#include "base/os/pages.h"

#include <stdlib.h>

enum { PAGE_SIZE = 1 << 16 };

void *pages_reserve(size_t size) {
    void *start = NULL;
    return posix_memalign(&start, PAGE_SIZE, size) == 0 ? start : NULL;
}

bool pages_commit(void *start, size_t size) {
    (void)start, (void)size;
    return true;
}

void pages_release(void *start, size_t size) {
    (void)size;
    free(start);
}

void pages_discard(void *start, size_t size) {
    (void)start, (void)size;
}
