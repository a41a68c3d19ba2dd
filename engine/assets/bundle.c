#include "assets/bundle.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

static const char FORMAT[] = "ORRERY BUNDLE ";
static const char VERSION[] = "1\n";

static void append_string(Buffer *bytes, const char *data, size_t size) {
    bytes_store(buffer_extend(bytes, 4), size, 4);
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
    const char *start = bytes->data + *offset;
    if (left < 5) return NULL;
    *size = (size_t)bytes_load(start, 4);
    if (*size > left - 5 || start[4 + *size] != '\0') return NULL;
    *offset += *size + 5;
    return start + 4;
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
    ARRAY(EmbeddedFile) files = {0};
    for (const char *path = NULL; name && (path = take_string(bytes, &offset, &size));) {
        if (size == 0) {
            *ARRAY_PUSH(files) = (EmbeddedFile){0};
            *bundle = (Bundle){main, name, files.items};
            return true;
        }
        const char *data = take_string(bytes, &offset, &size);
        *ARRAY_PUSH(files) = (EmbeddedFile){path, data, size};
    }
    free(files.items);
    return failure_set(failure, "%s is damaged or cut short", BUNDLE_FILE_NAME);
}
