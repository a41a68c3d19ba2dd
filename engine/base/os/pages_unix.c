// Pages by mmap.
#include "base/os/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *pages_reserve(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool pages_commit(void *start, size_t size) {
    (void)start, (void)size;
    return true;
}

void pages_release(void *start, size_t size) {
    munmap(start, size);
}

void pages_discard(void *start, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = (page - (uintptr_t)start % page) % page;
    if (size >= skipped + page)
        madvise((char *)start + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}
