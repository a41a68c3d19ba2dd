// Writes an archive as a zip file, or as a folder in place of an earlier export.
#include "export/archive.h"

#include "base/os/disk.h"
#include "base/os/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// In a folder, the paths that the last export wrote, one a line. Nothing else is ever removed.
#define LISTING_NAME ".exported"
enum { LISTING_SIZE_LIMIT = 1 << 20 };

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

void archive_name_program(const char *title, Buffer *name) {
    for (const char *letter = title; *letter; letter++) {
        if (!isalnum((unsigned char)*letter)) continue;
        if (name->size > 0 && !isalnum((unsigned char)letter[-1])) buffer_append_text(name, "-");
        buffer_printf(name, "%c", tolower((unsigned char)*letter));
    }

    // An export has folders of the first names, and Windows has devices of the rest.
    static const char *const TAKEN[] = {"",    "lib", "licenses",       "aux",           "con",
                                        "nul", "prn", "com[123456789]", "lpt[123456789]"};
    for (size_t i = 0; i < COUNT_OF(TAKEN); i++) {
        if (!path_matches(buffer_text(name), TAKEN[i])) continue;
        buffer_clear(name);
        buffer_append_text(name, "play");
    }
}

void archive_free(Archive *archive) {
    for (size_t i = 0; i < archive->count; i++) {
        free(archive->items[i].path);
        buffer_free(&archive->items[i].contents);
    }
    free(archive->items);
    *archive = (Archive){0};
}

static bool check_folder_is_ours(const char *path, Failure *failure) {
    DiskListing listing;
    if (!disk_list(path, &listing))
        return errno == ENOENT ||
               failure_set(failure, "cannot write into %s: %s", path, strerror(errno));

    bool is_empty = true;
    bool is_export = false;
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.items[i].name;
        if (name[0] != '.') is_empty = false;
        if (strcmp(name, BUNDLE_FILE_NAME) == 0) is_export = true;
    }
    disk_listing_free(&listing);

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

    // The listing is a file that anyone may have edited, so no link or ".." in it is followed.
    char *resolved = disk_resolve(path.data);
    bool is_plain = resolved && strcmp(resolved, path.data) == 0 && path_is_below(root, resolved);
    if (is_plain && disk_remove_file(resolved) && strchr(name, '/')) {
        path_parent(resolved, &path);
        disk_remove_folder(path.data);
    }

    free(resolved);
    buffer_free(&path);
}

// Clears away what the last export wrote and this one has not, such as its executable if the title
// has changed.
static void remove_stale_files(const Archive *archive, const char *folder, char *old_listing) {
    char *root = disk_resolve(folder);
    if (!root) return;

    char *rest = NULL;
    for (char *name = strtok_r(old_listing, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest))
        if (!archive_has(archive, name)) remove_below(root, name);
    free(root);
}

static bool replace_listing(const Archive *archive, const char *folder, Failure *failure) {
    Buffer path = {0};
    Buffer listing = {0};
    buffer_printf(&path, "%s/" LISTING_NAME, folder);
    if (disk_read(path.data, LISTING_SIZE_LIMIT, &listing, &(Failure){0}))
        remove_stale_files(archive, folder, listing.data);

    buffer_clear(&listing);
    for (size_t i = 0; i < archive->count; i++)
        buffer_printf(&listing, "%s\n", archive->items[i].path);
    bool done = disk_write_atomically(path.data, listing.data, listing.size, failure);

    buffer_free(&listing);
    buffer_free(&path);
    return done;
}

static bool write_file(const ArchiveFile *file, const char *path, Failure *failure) {
    if (!disk_make_parent(path, failure)) return false;
    if (!disk_write_atomically(path, file->contents.data, file->contents.size, failure))
        return false;
    if (file->is_executable && !disk_make_executable(path))
        return failure_set(failure, "cannot make %s executable: %s", path, strerror(errno));
    return true;
}

static bool write_folder(const Archive *archive, const char *folder, Failure *failure) {
    if (!check_folder_is_ours(folder, failure)) return false;

    Buffer path = {0};
    bool done = true;
    for (size_t i = 0; done && i < archive->count; i++) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder, archive->items[i].path);
        done = write_file(&archive->items[i], path.data, failure);
    }
    buffer_free(&path);

    return done && replace_listing(archive, folder, failure);
}

bool archive_write(const Archive *archive, const char *output, Failure *failure) {
    if (!*output) return failure_set(failure, "the output needs a name");
    if (path_has_extension(output, ".zip")) return archive_write_zip(archive, output, failure);
    return write_folder(archive, output, failure);
}
