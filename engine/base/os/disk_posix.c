// The disk by POSIX, which Emscripten also provides for the web.
#include "base/hash.h"
#include "base/os/disk_system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// macOS named these before POSIX did.
#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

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

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
int system_open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int system_create(const char *path, bool is_new) {
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (is_new ? O_EXCL : O_TRUNC), 0666);
}

int system_create_replacement(const char *path, const char *target) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    struct stat old;
    if (file < 0 || stat(target, &old) != 0 || fchmod(file, old.st_mode & 07777) == 0) return file;

    close(file);
    return -1;
}

bool system_sync(int file) {
    return fsync(file) == 0;
}

bool disk_make_executable(const char *path) {
    return chmod(path, 0755) == 0;
}

bool disk_remove_file(const char *path) {
    return unlink(path) == 0;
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

bool system_list(const char *folder, DiskListing *listing) {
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
    return true;
}

bool system_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool disk_remove_folder(const char *path) {
    return rmdir(path) == 0;
}

// Signal 0 is not sent: it only asks whether the process exists.
bool system_has_ended(long process) {
    return kill((pid_t)process, 0) != 0 && errno == ESRCH;
}
