// The engine for another system, built by scripts/dev/NAME.sh, that an export takes along.
#pragma once

#include "export/archive.h"

typedef struct Runtime {
    const char *title;    // for messages
    const char *name;     // of its folder and its script
    const char *file;     // by which its folder is known
    const char *script;   // whose first line names its version; or NULL
    const char *variable; // that names a folder to use instead
} Runtime;

// Fails if it is missing, or its script is from another version.
bool runtime_find(const Runtime *runtime, Buffer *folder, Failure *failure);
bool runtime_read(ArchiveFile *file, const char *folder, const char *name, Failure *failure);
