// Reading below one folder, and never outside it.
#pragma once

#include "base/failure.h"

// Rewrites a path as a scene wrote it into its one spelling: forward slashes, no "." or "..".
bool folder_normalize(const char *path, Buffer *normal, Failure *failure);

// `folder` is absolute and free of links, and `path` normalised. Messages name `path` alone. On
// failure errno is ENOENT only if there is no such file.
bool folder_read(const char *folder, const char *path, Buffer *contents, Failure *failure);
// Where names ignore case: if the disk spells the file's name otherwise than `path`, this says so
// in `warning`, and is true.
bool folder_warn_of_spelling(const char *folder, const char *path, Failure *warning);
// Rewrites the failure of a missing file to name the one that was likely meant, if there is one. It
// lists whole folders, so it is for messages that will be read.
void folder_suggest(const char *folder, const char *path, Failure *failure);
