// The files of an export, collected in memory and then written as a folder or a zip archive, so
// that an export which cannot be made leaves nothing behind. Zero is an empty archive.
#pragma once

#include "export/export.h"

typedef struct ArchiveFile {
    char *path;
    Buffer contents;
    bool is_executable;
} ArchiveFile;

typedef ARRAY(ArchiveFile) Archive;

// Adds an empty file, valid until the next is added.
ArchiveFile *archive_add(Archive *archive, const char *format, ...) PRINTF_LIKE(2, 3);
bool archive_read(ArchiveFile *file, const char *source, Failure *failure);
// Adds what every export has: the bundle, and the licences of the engine and what is built into it.
void archive_add_game(Archive *archive, const Export *export);
// The title in lower-case letters, digits and dashes, which no shell needs quoted.
void archive_name_program(const char *title, Buffer *name);
bool archive_write(const Archive *archive, const char *output, Failure *failure);
// What archive_write does for a name that ends in ".zip".
bool archive_write_zip(const Archive *archive, const char *path, Failure *failure);
void archive_free(Archive *archive);

// LICENSE and the files of packaging/ that exports are made from.
extern const EmbeddedFile embedded_export[];
