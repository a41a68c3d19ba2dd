// Pages by VirtualAlloc. Windows promises no memory that it lacks, so a range is committed only as
// it is needed.
#include "base/os/pages.h"

#include <stdint.h>
#include <windows.h>

enum { PAGE = 4096 };

void *pages_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
}

bool pages_commit(void *start, size_t size) {
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void pages_release(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

void pages_discard(void *start, size_t size) {
    size_t skipped = (PAGE - (uintptr_t)start % PAGE) % PAGE;
    if (size >= skipped + PAGE)
        VirtualAlloc((char *)start + skipped, (size - skipped) / PAGE * PAGE, MEM_RESET,
                     PAGE_READWRITE);
}
