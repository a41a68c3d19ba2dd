// An exported game's files, as one file.
//
// It is the line "ORRERY BUNDLE 1", then a run of strings: the scene's file, the name of its
// folder, and the path and contents of each file. A string is its size in four bytes, least
// significant first, then its bytes and a NUL. An empty path ends the bundle.
#pragma once

#include "base/embedded.h"
#include "base/failure.h"

// What an exported game looks for, beside its executable or its page.
#define BUNDLE_FILE_NAME "game.bundle"
#define BUNDLE_SIZE_LIMIT ((size_t)512 << 20)

// Points into the bytes that it was parsed from. The owner frees `files`.
typedef struct Bundle {
    const char *main, *name;
    EmbeddedFile *files;
} Bundle;

bool bundle_parse(const Buffer *bytes, Bundle *bundle, Failure *failure);

void bundle_begin(Buffer *bytes, const char *main, const char *name);
void bundle_add(Buffer *bytes, const EmbeddedFile *file);
void bundle_end(Buffer *bytes);
