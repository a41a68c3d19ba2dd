// Turns a scene into something to hand to a player: a web site, or a folder for Linux or Windows.
//
// Each holds the scene's files as a bundle (assets/bundle.h), an engine to play it, and licences.
#pragma once

#include "assets/bundle.h"
#include "assets/files.h"

enum { EXPORT_FILE_LIMIT = 20000 };

// Fills `bundle` with the scene's files, but for dotfiles, tests, editors' files, recordings and
// earlier exports. Lines for the user are added to `warnings`.
bool export_gather(FileSource source, const char *main, const char *name, Buffer *bundle,
                   Buffer *warnings, Failure *failure);

typedef struct Export {
    const Buffer *bundle;
    const char *title;
    bool has_own_id;
    // A file whose name ends in ".zip", or a folder that is new, empty or an earlier export.
    const char *output;
    Buffer *warnings;
} Export;

// The runtime is looked for in $ORRERY_WEB_RUNTIME, or else near the running executable.
bool export_web(const Export *export, Failure *failure);
// Likewise, with $ORRERY_PLAYGROUND_RUNTIME.
bool export_playground(const Export *export, Failure *failure);
// Likewise, with $ORRERY_WINDOWS_RUNTIME.
bool export_windows(const Export *export, Failure *failure);
// Copies the running executable, and the libraries that a desktop cannot be counted on to have.
bool export_linux(const Export *export, Failure *failure);
