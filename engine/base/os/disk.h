// Files and folders on disk.
//
// Paths are UTF-8 with forward slashes on every system, and may start with a drive, as in "C:/".
// Whatever fails here sets errno.
#pragma once

#include "base/failure.h"

#include <stdio.h>

// Asking about a path.

typedef enum DiskKind {
    DISK_MISSING,
    DISK_FILE,
    DISK_FOLDER,
    DISK_LINK,
    DISK_SPECIAL, // a pipe, a device or a socket
} DiskKind;

typedef struct DiskStatus {
    DiskKind kind;
    uint64_t size;
    // Changes when the file is written or replaced. It is no identity: to learn whether two paths
    // name one thing, compare what disk_resolve makes of them.
    uint64_t stamp;
} DiskStatus;

// Follows links. All zero if there is nothing there.
DiskStatus disk_status(const char *path);
// Does not follow a link at the end of the path.
DiskKind disk_kind(const char *path);
// Whether the user may change this file, or add files to this folder.
bool disk_is_writable(const char *path);
// The absolute path, free of links, of something that exists, or NULL. Where names ignore case, it
// is spelled as on the disk. The caller frees it.
char *disk_resolve(const char *path);
// Replaces `path` with that of `name` in the running executable's folder, or with `name` alone if
// the system does not say where that is.
void disk_beside_executable(const char *name, Buffer *path);
// A path by which the running executable can be read.
const char *disk_executable(void);

// Whole files.

// Replaces `contents` with a regular file of at most `limit` bytes.
bool disk_read(const char *path, size_t limit, Buffer *contents, Failure *failure);
// Reads up to `size` bytes from the start of a file, without waiting on a pipe. Returns how many.
size_t disk_read_start(const char *path, void *data, size_t size);
// Leaves the old contents or the new, whole, whenever the process dies. A file that exists keeps
// its permissions, and a symbolic link is written through.
bool disk_write_atomically(const char *path, const void *data, size_t size, Failure *failure);
bool disk_make_executable(const char *path);
bool disk_remove_file(const char *path);

// Files that are written a piece at a time, as binary streams. NULL on failure.

// Empties the file if it exists.
FILE *disk_create(const char *path);
// Fails with EEXIST if anything has that name, even a broken link.
FILE *disk_create_new(const char *path);
// Replaces `temporary` with a name beside `path` that no other process uses.
void disk_temporary_name(const char *path, Buffer *temporary);
// Removes the temporaries that killed processes left in a folder, of files with that extension.
void disk_remove_abandoned(const char *folder, const char *extension);
// Renames a closed file in one step, over `to` if that exists.
bool disk_replace(const char *from, const char *to);

// Folders.

typedef struct DiskEntry {
    char *name;
    DiskKind kind; // as disk_kind gives it
} DiskEntry;

typedef ARRAY(DiskEntry) DiskListing;

// Lists all but "." and "..", in strcmp order. On failure the listing is empty.
bool disk_list(const char *folder, DiskListing *listing);
void disk_listing_free(DiskListing *listing);
// Makes a folder and any missing parents.
bool disk_make_folders(const char *path, Failure *failure);
// Makes the folder that `path` lies in.
bool disk_make_parent(const char *path, Failure *failure);
// Fails unless it is empty.
bool disk_remove_folder(const char *path);
