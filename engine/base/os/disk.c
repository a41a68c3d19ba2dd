// The disk by POSIX, which Emscripten also provides for the web.
#include "base/os/disk.h"

#include "base/hash.h"
#include "base/os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 4096 };

static DiskKind kind_of_mode(mode_t mode) {
    if (S_ISREG(mode)) return DISK_FILE;
    if (S_ISDIR(mode)) return DISK_FOLDER;
    return S_ISLNK(mode) ? DISK_LINK : DISK_SPECIAL;
}

DiskStatus disk_status(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (DiskStatus){0};

    // An editor that saves by renaming may keep the size and the time, but not the inode.
    int64_t signs[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return (DiskStatus){
        .kind = kind_of_mode(status.st_mode),
        .size = (uint64_t)status.st_size,
        .stamp = hash_of(signs, sizeof signs),
    };
}

DiskKind disk_kind(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? kind_of_mode(status.st_mode) : DISK_MISSING;
}

bool disk_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

char *disk_resolve(const char *path) {
    return realpath(path, NULL);
}

const char *disk_executable(void) {
    return "/proc/self/exe";
}

void disk_beside_executable(const char *name, Buffer *path) {
    buffer_clear(path);
    char *executable = disk_resolve(disk_executable());
    if (executable) buffer_append(path, executable, (size_t)(path_name(executable) - executable));
    buffer_append_text(path, name);
    free(executable);
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
static int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static bool read_open_file(int file, size_t limit, Buffer *contents) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return false;
    }

    // The size is only a hint, since an editor may be writing the file, so read until it ends.
    bool seems_to_fit = (size_t)status.st_size <= limit;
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
    int file = open_to_read(path);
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
    int file = open_to_read(path);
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
    return fsync(file) == 0;
}

// `old` is the status of the file that is replaced, or NULL if there is none.
static bool write_through_temporary(const char *target, const struct stat *old, const void *data,
                                    size_t size) {
    Buffer temporary = {0};
    disk_temporary_name(target, &temporary);
    int file = open(temporary.data, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool is_ready = file >= 0 && (!old || fchmod(file, old->st_mode & 07777) == 0);
    bool done =
        is_ready && write_and_sync(file, data, size) && disk_replace(temporary.data, target);

    int cause = errno;
    if (!done) unlink(temporary.data);
    if (file >= 0) close(file);
    buffer_free(&temporary);
    errno = cause;
    return done;
}

bool disk_write_atomically(const char *path, const void *data, size_t size, Failure *failure) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return failure_set(failure, "%s is not a regular file", path);

    char *resolved = disk_resolve(path);
    bool done =
        write_through_temporary(resolved ? resolved : path, exists ? &old : NULL, data, size);
    if (!done) failure_set(failure, "cannot write %s: %s", path, strerror(errno));
    free(resolved);
    return done;
}

bool disk_make_executable(const char *path) {
    return chmod(path, 0755) == 0;
}

bool disk_remove_file(const char *path) {
    return unlink(path) == 0;
}

// Mode "e" keeps the file from child processes.
FILE *disk_create(const char *path) {
    return fopen(path, "wbe");
}

FILE *disk_create_new(const char *path) {
    return fopen(path, "wbxe");
}

void disk_temporary_name(const char *path, Buffer *temporary) {
    buffer_clear(temporary);
    buffer_printf(temporary, "%s.%ld.tmp", path, (long)getpid());
}

bool disk_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static DiskKind kind_of_entry(DIR *folder, const struct dirent *entry) {
    if (entry->d_type == DT_REG) return DISK_FILE;
    if (entry->d_type == DT_DIR) return DISK_FOLDER;

    // Some file systems give no types in a listing.
    struct stat status;
    bool exists = fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return exists ? kind_of_mode(status.st_mode) : DISK_MISSING;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const DiskEntry *)a)->name, ((const DiskEntry *)b)->name);
}

bool disk_list(const char *folder, DiskListing *listing) {
    *listing = (DiskListing){0};
    DIR *stream = opendir(folder);
    if (!stream) return false;

    for (const struct dirent *entry = readdir(stream); entry; entry = readdir(stream)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        *ARRAY_PUSH(*listing) = (DiskEntry){
            .name = memory_copy_text(entry->d_name),
            .kind = kind_of_entry(stream, entry),
        };
    }
    closedir(stream);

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

    // Signal 0 is not sent: it only asks whether the process exists.
    return kill((pid_t)strtol(number, NULL, 10), 0) != 0 && errno == ESRCH;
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
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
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

bool disk_remove_folder(const char *path) {
    return rmdir(path) == 0;
}
