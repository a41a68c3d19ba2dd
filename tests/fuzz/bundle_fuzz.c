// A libFuzzer target for the reader of exported games; run.sh in this folder builds and runs it.
//
// Whatever the reader accepts must be written again as the same bytes, and its files be readable.
#include "assets/bundle.h"
#include "assets/files.h"
#include "assets/folder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A name is read as far as its first NUL, so one that holds a NUL comes out shorter.
static void check_round_trip(const Buffer *bytes, const Bundle *bundle) {
    Buffer again = {0};
    bundle_begin(&again, bundle->main, bundle->name);
    const EmbeddedFile *file = bundle->files;
    const char *end = bundle->name + strlen(bundle->name);
    for (; file->name; file++) {
        assert(file->data[file->size] == '\0');
        bundle_add(&again, file);
        end = file->data + file->size;
    }
    assert(again.size <= bytes->size);
    if (again.size == (size_t)(end + 1 - bytes->data) && file > bundle->files)
        assert(memcmp(again.data, bytes->data, again.size) == 0);
    buffer_free(&again);
}

static void read_each_file(const Bundle *bundle) {
    Files *files = files_create((FileSource){.embedded = bundle->files});
    Buffer normal = {0};
    Failure failure;
    files_read(files, bundle->main, 0, &failure);
    for (const EmbeddedFile *file = bundle->files; file->name; file++) {
        const Blob *blob = files_read(files, file->name, 0, &failure);
        bool is_normal =
            folder_normalize(file->name, &normal, &failure) && strcmp(normal.data, file->name) == 0;
        assert(blob || !is_normal);
    }
    buffer_free(&normal);
    files_destroy(files);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // With no room to spare, so that a read past the end is caught.
    Buffer bytes = {.data = memory_zeroed(size + 1), .size = size};
    memcpy(bytes.data, data, size);
    Bundle bundle;
    Failure failure = {0};
    if (bundle_parse(&bytes, &bundle, &failure)) {
        check_round_trip(&bytes, &bundle);
        read_each_file(&bundle);
        free(bundle.files);
    } else {
        assert(failure.message[0] != '\0');
    }
    free(bytes.data);
    return 0;
}
