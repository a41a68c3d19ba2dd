// The shared libraries of the running executable. Linux only.
#pragma once

#include "base/buffer.h"

typedef struct SharedLibrary {
    const char *name; // as the loader asks for it
    const char *path;
} SharedLibrary;

typedef ARRAY(SharedLibrary) SharedLibraries;

// Adds those that an export must take along: those that a desktop cannot be counted on to have, and
// those that they need in turn. The strings last as long as the process.
void libraries_list(SharedLibraries *libraries);

// NULL unless the library is loaded already, and has the symbol. A NULL library stands for the
// executable and all that it is linked with.
void *libraries_find_symbol(const char *library, const char *symbol);
