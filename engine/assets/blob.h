// One version of one of the scene's files. A blob never changes and lives as long as the run, so
// what is decoded from it can be cached by its id, and the heap can refer to it by that id.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Blob {
    uint32_t id;      // counts up from 1 within a run
    const char *path; // relative to the scene's folder, for messages
    const char *data; // followed by a NUL
    size_t size;
} Blob;

static inline bool blob_starts_with(const Blob *blob, const char *mark) {
    return blob->size >= strlen(mark) && memcmp(blob->data, mark, strlen(mark)) == 0;
}
