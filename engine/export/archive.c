#include "export/archive.h"

#include "assets/folder.h"
#include "base/os/disk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

// In a folder, the paths that the last export wrote, one a line. Nothing else is ever removed.
#define LISTING_NAME ".exported"

ArchiveFile *archive_add(Archive *archive, const char *format, ...) {
    Buffer path = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&path, format, arguments);
    va_end(arguments);
    ArchiveFile *file = ARRAY_PUSH(*archive);
    *file = (ArchiveFile){.path = path.data};
    return file;
}

bool archive_read(ArchiveFile *file, const char *source, Failure *failure) {
    return disk_read(source, BUNDLE_SIZE_LIMIT, &file->contents, failure);
}

void archive_add_game(Archive *archive, const Export *export) {
    buffer_append(&archive_add(archive, BUNDLE_FILE_NAME)->contents, export->bundle->data,
                  export->bundle->size);
    buffer_append_text(&archive_add(archive, "licenses/orrery.txt")->contents,
                       embedded_find(embedded_export, "LICENSE")->data);
    buffer_append_text(&archive_add(archive, "licenses/third-party.txt")->contents,
                       embedded_find(embedded_export, "packaging/third-party.txt")->data);
}

void archive_free(Archive *archive) {
    for (size_t i = 0; i < archive->count; i++) {
        free(archive->items[i].path);
        buffer_free(&archive->items[i].contents);
    }
    free(archive->items);
    *archive = (Archive){0};
}

static bool make_parent_folder(const char *path, Failure *failure) {
    char *parent = memory_copy_text(path);
    char *slash = strrchr(parent, '/');
    if (slash) *slash = '\0';
    bool done = !slash || disk_make_folders(parent, failure);
    free(parent);
    return done;
}

static mode_t mode_of(const ArchiveFile *file) {
    return file->is_executable ? 0755 : 0644;
}

static bool add_to_zip(zip_t *zip, const ArchiveFile *file) {
    zip_source_t *source = zip_source_buffer(zip, file->contents.data, file->contents.size, 0);
    zip_int64_t index = source ? zip_file_add(zip, file->path, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) zip_source_free(source);
    zip_uint32_t attributes = (S_IFREG | mode_of(file)) << 16;
    return index >= 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, attributes) == 0;
}

// libzip replaces an old archive only once the new one is whole.
static bool write_zip(const Archive *archive, const char *path, Failure *failure) {
    if (!make_parent_folder(path, failure)) return false;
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

static bool check_folder_is_ours(const char *path, Failure *failure) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ||
               failure_set(failure, "cannot write into %s: %s", path, strerror(errno));
    bool is_empty = true;
    bool is_export = false;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        is_empty = is_empty && entry->d_name[0] == '.';
        is_export = is_export || strcmp(entry->d_name, BUNDLE_FILE_NAME) == 0;
    }
    closedir(folder);
    return is_empty || is_export ||
           failure_set(failure, "%s has other files in it; export into a new or empty folder",
                       path);
}

static bool archive_has(const Archive *archive, const char *path) {
    for (size_t i = 0; i < archive->count; i++)
        if (strcmp(archive->items[i].path, path) == 0) return true;
    return false;
}

// Removes the file's folder too, if that leaves it empty. `root` is absolute and free of links.
static void remove_below(const char *root, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", root, name);
    char *resolved = realpath(path.data, NULL);
    if (resolved && strcmp(resolved, path.data) == 0 && folder_contains(root, resolved) &&
        unlink(resolved) == 0 && strchr(name, '/')) {
        *strrchr(resolved, '/') = '\0';
        rmdir(resolved);
    }
    free(resolved);
    buffer_free(&path);
}

// Clears away what the last export wrote and this one has not, such as its executable if the title
// has changed.
static bool replace_listing(const Archive *archive, const char *folder, Failure *failure) {
    Buffer path = {0};
    Buffer listing = {0};
    buffer_printf(&path, "%s/" LISTING_NAME, folder);
    char *root = realpath(folder, NULL), *rest = NULL;
    if (root && disk_read(path.data, 1 << 20, &listing, &(Failure){0}))
        for (char *name = strtok_r(listing.data, "\n", &rest); name;
             name = strtok_r(NULL, "\n", &rest))
            if (!archive_has(archive, name)) remove_below(root, name);
    buffer_clear(&listing);
    for (size_t i = 0; i < archive->count; i++)
        buffer_printf(&listing, "%s\n", archive->items[i].path);
    bool done = disk_write_atomically(path.data, listing.data, listing.size, failure);
    free(root);
    buffer_free(&listing);
    buffer_free(&path);
    return done;
}

static bool write_folder(const Archive *archive, const char *folder, Failure *failure) {
    Buffer path = {0};
    bool done = check_folder_is_ours(folder, failure);
    for (const ArchiveFile *file = archive->items; done && file < archive->items + archive->count;
         file++) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder, file->path);
        done = make_parent_folder(path.data, failure) &&
               disk_write_atomically(path.data, file->contents.data, file->contents.size, failure);
        if (done && file->is_executable && chmod(path.data, mode_of(file)) != 0)
            done =
                failure_set(failure, "cannot make %s executable: %s", path.data, strerror(errno));
    }
    buffer_free(&path);
    return done && replace_listing(archive, folder, failure);
}

bool archive_write(const Archive *archive, const char *output, Failure *failure) {
    if (!*output) return failure_set(failure, "the output needs a name");
    const char *extension = strrchr(output, '.');
    return extension && strcasecmp(extension, ".zip") == 0 ? write_zip(archive, output, failure)
                                                           : write_folder(archive, output, failure);
}
