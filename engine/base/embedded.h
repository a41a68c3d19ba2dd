// Files compiled into the binary by orrery_embed (cmake/Embed.cmake).
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; // NULL ends a list
    const char *data; // followed by a NUL
    size_t size;
} EmbeddedFile;

const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *name);
