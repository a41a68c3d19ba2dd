// What disk.c asks of each system, beyond the C library's file descriptors. Each sets errno.
#pragma once

#include "base/os/disk.h"

// These three return a binary file descriptor that no child process gets, or -1.

// Never waits, as it might for the other end of a pipe.
int system_open_to_read(const char *path);
// With `is_new`, it fails if anything has that name. Without, it empties what is there.
int system_create(const char *path, bool is_new);
// Makes the file that will replace `target`, with the permissions of `target` if that exists.
int system_create_replacement(const char *path, const char *target);

// Returns once what was written is on the disk.
bool system_sync(int file);
bool system_make_folder(const char *path);
// Adds the entries in any order.
bool system_list(const char *folder, DiskListing *listing);
// Whether no process has this id.
bool system_has_ended(long process);
