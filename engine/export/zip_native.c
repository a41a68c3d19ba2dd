// Writes an archive as a zip file.
#include "base/os/disk.h"
#include "export/archive.h"

#include <zip.h>

static bool add_to_zip(zip_t *zip, const ArchiveFile *file) {
    zip_source_t *source = zip_source_buffer(zip, file->contents.data, file->contents.size, 0);
    zip_int64_t index = source ? zip_file_add(zip, file->path, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }

    // The upper half of the attributes is a Unix mode: a regular file, and its permissions.
    zip_uint32_t mode = file->is_executable ? 0100755 : 0100644;
    return zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0;
}

// libzip replaces an old archive only once the new one is whole.
bool archive_write_zip(const Archive *archive, const char *path, Failure *failure) {
    if (!disk_make_parent(path, failure)) return false;

    int code = 0;
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (!zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        failure_set(failure, "cannot write %s: %s", path, zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }

    bool done = true;
    for (size_t i = 0; done && i < archive->count; i++) done = add_to_zip(zip, &archive->items[i]);
    if (done && zip_close(zip) == 0) return true;

    failure_set(failure, "cannot write %s: %s", path, zip_strerror(zip));
    zip_discard(zip);
    return false;
}
