// The shared libraries that the running executable needs, for an export to take along. Linux
// only.
#pragma once

#include "base/buffer.h"

typedef struct SharedLibrary {
    const char *name; // as the loader asks for it
    const char *path;
} SharedLibrary;

typedef ARRAY(SharedLibrary) SharedLibraries;

// Adds those that a desktop cannot be counted on to have, and those that they need in turn. The
// strings last as long as the process.
void libraries_list(SharedLibraries *libraries);
