// Writes and parses the format that bundle.h describes.
#include "assets/bundle.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

static const char FORMAT[] = "ORRERY BUNDLE ";
static const char VERSION[] = "1\n";

// A string is framed by its size before it and a NUL after it.
enum { SIZE_BYTES = 4, FRAME_BYTES = SIZE_BYTES + 1 };

static void append_string(Buffer *bytes, const char *data, size_t size) {
    bytes_store(buffer_extend(bytes, SIZE_BYTES), size, SIZE_BYTES);
    buffer_append(bytes, data, size);
    buffer_append(bytes, "", 1);
}

void bundle_begin(Buffer *bytes, const char *main, const char *name) {
    buffer_clear(bytes);
    buffer_printf(bytes, "%s%s", FORMAT, VERSION);
    append_string(bytes, main, strlen(main));
    append_string(bytes, name, strlen(name));
}

void bundle_add(Buffer *bytes, const EmbeddedFile *file) {
    append_string(bytes, file->name, strlen(file->name));
    append_string(bytes, file->data, file->size);
}

void bundle_end(Buffer *bytes) {
    append_string(bytes, "", 0);
}

// NULL unless a whole string lies at *offset.
static const char *take_string(const Buffer *bytes, size_t *offset, size_t *size) {
    size_t left = bytes->size - *offset;
    if (left < FRAME_BYTES) return NULL;

    const char *text = bytes->data + *offset + SIZE_BYTES;
    *size = (size_t)bytes_load(bytes->data + *offset, SIZE_BYTES);
    if (*size > left - FRAME_BYTES || text[*size] != '\0') return NULL;

    *offset += *size + FRAME_BYTES;
    return text;
}

// Returns a list that ends with a NULL name, or NULL if the bytes end first.
static EmbeddedFile *take_files(const Buffer *bytes, size_t *offset) {
    ARRAY(EmbeddedFile) files = {0};
    for (;;) {
        size_t path_size = 0;
        EmbeddedFile file = {.name = take_string(bytes, offset, &path_size)};
        if (!file.name) break;
        if (path_size == 0) {
            *ARRAY_PUSH(files) = (EmbeddedFile){0};
            return files.items;
        }

        file.data = take_string(bytes, offset, &file.size);
        if (!file.data) break;
        *ARRAY_PUSH(files) = file;
    }

    free(files.items);
    return NULL;
}

bool bundle_parse(const Buffer *bytes, Bundle *bundle, Failure *failure) {
    size_t offset = strlen(FORMAT);
    if (strncmp(buffer_text(bytes), FORMAT, offset) != 0)
        return failure_set(failure, "%s is not an exported game", BUNDLE_FILE_NAME);
    if (strncmp(bytes->data + offset, VERSION, strlen(VERSION)) != 0)
        return failure_set(failure, "%s is from another version of Orrery", BUNDLE_FILE_NAME);
    offset += strlen(VERSION);

    size_t size = 0;
    const char *main = take_string(bytes, &offset, &size);
    const char *name = take_string(bytes, &offset, &size);
    EmbeddedFile *files = name ? take_files(bytes, &offset) : NULL;
    if (!files) return failure_set(failure, "%s is damaged or cut short", BUNDLE_FILE_NAME);

    *bundle = (Bundle){.main = main, .name = name, .files = files};
    return true;
}
