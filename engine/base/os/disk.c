#include "base/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_open_file(int file, size_t limit, Buffer *contents) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    // The size is only a hint: an editor may be writing the file.
    for (size_t step = (size_t)status.st_size + 1; step - 1 <= limit && contents->size <= limit;) {
        size_t start = contents->size;
        ssize_t count = read(file, buffer_extend(contents, step), step);
        buffer_resize(contents, start + (count > 0 ? (size_t)count : 0));
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return false;
        step = limit < 4096 ? 1 : 4096;
    }
    errno = EFBIG;
    return false;
}

bool disk_read(const char *path, size_t limit, Buffer *contents, Failure *failure) {
    buffer_resize(contents, 0);
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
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

bool disk_write_atomically(const char *path, const void *data, size_t size, Failure *failure) {
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return failure_set(failure, "%s is not a regular file", path);

    Buffer temporary = {0};
    buffer_printf(&temporary, "%s.%ld.tmp", target, (long)getpid());
    int file = open(temporary.data, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool done = file >= 0 && (!exists || fchmod(file, old.st_mode & 07777) == 0) &&
                write_and_sync(file, data, size) && rename(temporary.data, target) == 0;
    if (!done) {
        failure_set(failure, "cannot write %s: %s", path, strerror(errno));
        unlink(temporary.data);
    }
    if (file >= 0) close(file);
    buffer_free(&temporary);
    return done;
}

bool disk_make_folders(const char *path, Failure *failure) {
    char *partial = memory_copy_text(path);
    size_t length = strlen(path);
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

void disk_beside_executable(const char *name, Buffer *path) {
    char executable[PATH_MAX];
    buffer_clear(path);
    if (realpath("/proc/self/exe", executable))
        buffer_append(path, executable, (size_t)(strrchr(executable, '/') + 1 - executable));
    buffer_append_text(path, name);
}
