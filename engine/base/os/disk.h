// Whole files on disk.
#pragma once

#include "base/failure.h"

// Replaces `contents` with a regular file of at most `limit` bytes. On failure errno says why.
bool disk_read(const char *path, size_t limit, Buffer *contents, Failure *failure);
// Leaves the old contents or the new, whole, whenever the process dies. A file that exists keeps
// its permissions, and a symbolic link is written through.
bool disk_write_atomically(const char *path, const void *data, size_t size, Failure *failure);
// Makes a folder and any missing parents.
bool disk_make_folders(const char *path, Failure *failure);
// Replaces `path` with that of `name` in the running executable's folder, or with `name` alone if
// the system does not say where that is.
void disk_beside_executable(const char *name, Buffer *path);
