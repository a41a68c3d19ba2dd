// The files of an export, collected in memory and then written as a folder or a zip archive, so
// that an export which cannot be made leaves nothing behind. Zero is an empty parcel.
#pragma once

#include "export/export.h"

typedef struct ParcelFile {
    char *path;
    Buffer contents;
    bool is_executable;
} ParcelFile;

typedef ARRAY(ParcelFile) Parcel;

// Adds an empty file, valid until the next is added.
ParcelFile *parcel_add(Parcel *parcel, const char *format, ...) PRINTF_LIKE(2, 3);
bool parcel_read(ParcelFile *file, const char *source, Failure *failure);
// Adds what every export has: the bundle, and the licences of the engine and what is built into it.
void parcel_add_game(Parcel *parcel, const Export *export);
bool parcel_write(const Parcel *parcel, const char *output, Failure *failure);
void parcel_free(Parcel *parcel);

// LICENSE and the files of packaging/ that exports are made from.
extern const EmbeddedFile embedded_export[];
