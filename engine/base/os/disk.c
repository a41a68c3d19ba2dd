// What every system does alike. The rest is in the files that implement disk_system.h.
#include "base/os/disk_system.h"
#include "base/os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 4096 };

void disk_beside_executable(const char *name, Buffer *path) {
    buffer_clear(path);
    char *executable = disk_resolve(disk_executable());
    if (executable) buffer_append(path, executable, (size_t)(path_name(executable) - executable));
    buffer_append_text(path, name);
    free(executable);
}

static bool read_open_file(int file, size_t limit, Buffer *contents) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return false;
    }

    // The size is only a hint, since an editor may be writing the file, so read until it ends.
    bool seems_to_fit = (uint64_t)status.st_size <= limit;
    size_t step = (size_t)status.st_size + 1;
    while (seems_to_fit && contents->size <= limit) {
        size_t start = contents->size;
        ssize_t count = read(file, buffer_extend(contents, step), step);
        buffer_resize(contents, start + (count > 0 ? (size_t)count : 0));
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return false;
        step = limit < READ_STEP ? 1 : READ_STEP;
    }

    errno = EFBIG;
    return false;
}

bool disk_read(const char *path, size_t limit, Buffer *contents, Failure *failure) {
    buffer_resize(contents, 0);
    int file = system_open_to_read(path);
    bool done = file >= 0 && read_open_file(file, limit, contents);
    int cause = errno;
    if (file >= 0) close(file);
    errno = cause;

    if (done) return true;
    if (cause == EFBIG)
        return failure_set(failure, "%s is over the limit of %zu MB", path, limit >> 20);
    if (cause == EINVAL) return failure_set(failure, "%s is not a regular file", path);
    return failure_set(failure, "cannot read %s: %s", path, strerror(cause));
}

size_t disk_read_start(const char *path, void *data, size_t size) {
    int file = system_open_to_read(path);
    if (file < 0) return 0;

    ssize_t count = read(file, data, size);
    close(file);
    return count > 0 ? (size_t)count : 0;
}

static bool write_and_sync(int file, const char *data, size_t size) {
    while (size > 0) {
        ssize_t count = write(file, data, size);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return false;
        data += count;
        size -= (size_t)count;
    }
    return system_sync(file);
}

static bool write_through_temporary(const char *target, const void *data, size_t size) {
    Buffer temporary = {0};
    disk_temporary_name(target, &temporary);
    int file = system_create_replacement(temporary.data, target);
    bool done = file >= 0 && write_and_sync(file, data, size);
    int cause = errno;
    if (file >= 0) close(file);

    if (done && !disk_replace(temporary.data, target)) {
        done = false;
        cause = errno;
    }
    if (!done) disk_remove_file(temporary.data);
    buffer_free(&temporary);
    errno = cause;
    return done;
}

bool disk_write_atomically(const char *path, const void *data, size_t size, Failure *failure) {
    DiskKind kind = disk_status(path).kind;
    if (kind != DISK_MISSING && kind != DISK_FILE)
        return failure_set(failure, "%s is not a regular file", path);

    char *resolved = disk_resolve(path);
    bool done = write_through_temporary(resolved ? resolved : path, data, size);
    if (!done) failure_set(failure, "cannot write %s: %s", path, strerror(errno));
    free(resolved);
    return done;
}

static FILE *stream_of(int file) {
    return file < 0 ? NULL : fdopen(file, "wb");
}

FILE *disk_create(const char *path) {
    return stream_of(system_create(path, false));
}

FILE *disk_create_new(const char *path) {
    return stream_of(system_create(path, true));
}

void disk_temporary_name(const char *path, Buffer *temporary) {
    buffer_clear(temporary);
    buffer_printf(temporary, "%s.%ld.tmp", path, (long)getpid());
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const DiskEntry *)a)->name, ((const DiskEntry *)b)->name);
}

bool disk_list(const char *folder, DiskListing *listing) {
    *listing = (DiskListing){0};
    if (!system_list(folder, listing)) return false;

    if (listing->count > 1)
        qsort(listing->items, listing->count, sizeof(DiskEntry), compare_entries);
    return true;
}

void disk_listing_free(DiskListing *listing) {
    for (size_t i = 0; i < listing->count; i++) free(listing->items[i].name);
    free(listing->items);
    *listing = (DiskListing){0};
}

// Whether disk_temporary_name made this name, for such a file, in a process that has since ended.
static bool is_abandoned(const char *name, const char *extension) {
    enum { MOST_DIGITS = 9 };
    const char *found = strstr(name, extension);
    if (!found || found[strlen(extension)] != '.') return false;

    const char *number = found + strlen(extension) + 1;
    size_t digits = strspn(number, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS || strcmp(number + digits, ".tmp") != 0) return false;

    return system_has_ended(strtol(number, NULL, 10));
}

void disk_remove_abandoned(const char *folder, const char *extension) {
    DiskListing listing;
    Buffer path = {0};
    disk_list(folder, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        if (!is_abandoned(listing.items[i].name, extension)) continue;
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder, listing.items[i].name);
        disk_remove_file(path.data);
    }

    buffer_free(&path);
    disk_listing_free(&listing);
}

// Makes each folder that the first `length` bytes of the path name, from the outermost in.
static bool make_folders(const char *path, size_t length, Failure *failure) {
    char *partial = memory_copy_text(path);
    bool done = true;
    for (size_t i = 1; done && i <= length; i++) {
        if (path[i] != '/' && path[i] != '\0') continue;
        partial[i] = '\0';
        if (!system_make_folder(partial) && errno != EEXIST)
            done = failure_set(failure, "cannot make the folder %s: %s", partial, strerror(errno));
        partial[i] = path[i];
    }

    free(partial);
    return done;
}

bool disk_make_folders(const char *path, Failure *failure) {
    return make_folders(path, strlen(path), failure);
}

bool disk_make_parent(const char *path, Failure *failure) {
    const char *slash = strrchr(path, '/');
    return !slash || make_folders(path, (size_t)(slash - path), failure);
}
