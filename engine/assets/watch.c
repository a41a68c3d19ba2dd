// Each poll asks for the status of some files, reads those that may have changed, and makes a
// revision once every change has settled.
#include "assets/watch.h"

#include "assets/folder.h"
#include "base/hash.h"
#include "base/os/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// How long a change must stand still. An empty or missing file is most likely half way through a
// save, so it is given far longer.
#define SETTLE_SECONDS 0.015
#define SETTLE_EMPTY_SECONDS 1.0
// File systems round times by up to two seconds, so a second write can leave the status as it was.
#define COARSE_CLOCK_SECONDS 2.0

// A poll asks for the status of a few favourites, and of so many other files in turn: more while a
// change is settling, to find those that were saved with it.
enum { FAVOURITES = 16, STATUSES_WHEN_QUIET = 100, STATUSES_WHEN_SETTLING = 1000 };
// Files up to this size are also read in turn, whatever their status says.
enum { SMALL_FILE = 1 << 20 };
// In place of a hash of the contents.
enum { UNREADABLE = 0 };

typedef struct Watched {
    const char *path;
    uint64_t stamp;
    size_t size;
    uint64_t taken;  // hash of the disk's contents as of the newest revision
    uint64_t latest; // and as last read
    double changed_at;
    double recheck_at; // when to read it whatever its status says; 0 for never
    Buffer contents;   // while latest differs from taken
    bool is_favourite;
} Watched;

struct Watch {
    Files *files;
    size_t versions_seen;
    ARRAY(Watched) watched;
    size_t status_cursor, contents_cursor;
    size_t favourites[FAVOURITES]; // indices: the files read first, and then those changed last
    size_t favourites_added;
    bool is_settling;
    Buffer full_path;
};

Watch *watch_create(Files *files) {
    Watch *watch = memory_zeroed(sizeof *watch);
    watch->files = files;
    return watch;
}

void watch_destroy(Watch *watch) {
    if (!watch) return;
    for (size_t i = 0; i < watch->watched.count; i++)
        buffer_free(&watch->watched.items[i].contents);
    free(watch->watched.items);
    buffer_free(&watch->full_path);
    free(watch);
}

// The favourites are a ring, in which the newest takes the place of the oldest.
static void favour(Watch *watch, size_t index) {
    if (watch->watched.items[index].is_favourite) return;

    size_t *place = &watch->favourites[watch->favourites_added % FAVOURITES];
    if (watch->favourites_added >= FAVOURITES) watch->watched.items[*place].is_favourite = false;
    *place = index;
    watch->favourites_added++;
    watch->watched.items[index].is_favourite = true;
}

static void adopt_new_paths(Watch *watch) {
    for (; watch->versions_seen < files_version_count(watch->files); watch->versions_seen++) {
        const FileVersion *version = files_version_at(watch->files, watch->versions_seen);
        if (version->revision > 0 || version->path[0] == '/') continue;

        // No file has a stamp of 1, so the first poll reads it again.
        uint64_t hash =
            version->blob ? hash_of(version->blob->data, version->blob->size) : UNREADABLE;
        *ARRAY_PUSH(watch->watched) =
            (Watched){.path = version->path, .stamp = 1, .taken = hash, .latest = hash};
        if (watch->favourites_added < FAVOURITES) favour(watch, watch->watched.count - 1);
    }
}

static bool status_changed(Watch *watch, Watched *file) {
    buffer_clear(&watch->full_path);
    buffer_printf(&watch->full_path, "%s/%s", files_folder(watch->files), file->path);
    DiskStatus status = disk_status(watch->full_path.data);

    bool has_changed = status.stamp != file->stamp;
    file->stamp = status.stamp;
    file->size = (size_t)status.size;
    return has_changed;
}

static bool is_pending(const Watched *file) {
    return file->latest != file->taken;
}

// A slider edits a file in memory first, and then saves what the game already has.
static bool is_newest_version(const Watch *watch, const Watched *file) {
    const Blob *blob = files_find(watch->files, file->path, files_revision(watch->files))->blob;
    return blob && hash_of(blob->data, blob->size) == file->latest;
}

static void read_again(Watch *watch, Watched *file, double now) {
    Failure ignored;
    bool read = folder_read(files_folder(watch->files), file->path, &file->contents, &ignored);
    uint64_t hash = read ? hash_of(file->contents.data, file->contents.size) : UNREADABLE;
    if (hash != file->latest) file->changed_at = now;
    file->latest = hash;

    if (read && is_pending(file) && is_newest_version(watch, file)) file->taken = hash;
    if (!read || !is_pending(file)) buffer_free(&file->contents);
}

static bool needs_reading(Watch *watch, Watched *file, bool is_status_turn, bool is_contents_turn,
                          double now) {
    // This goes by the size that the file had before this poll.
    bool is_small = file->size > 0 && file->size <= SMALL_FILE;

    bool wants_status = is_status_turn || file->is_favourite || is_pending(file);
    if (wants_status && status_changed(watch, file)) {
        file->recheck_at = now + COARSE_CLOCK_SECONDS;
        return true;
    }

    if (file->recheck_at > 0 && now >= file->recheck_at) {
        file->recheck_at = 0;
        return true;
    }
    return is_small && (is_contents_turn || is_pending(file));
}

static void look_for_changes(Watch *watch, double now) {
    size_t count = watch->watched.count;
    size_t contents_turn = watch->contents_cursor % count;
    size_t first = watch->status_cursor;
    size_t share = watch->is_settling ? STATUSES_WHEN_SETTLING : STATUSES_WHEN_QUIET;

    watch->is_settling = false;
    for (size_t i = 0; i < count; i++) {
        Watched *file = &watch->watched.items[i];
        size_t past_cursor = (i < first ? i + count : i) - first;
        if (needs_reading(watch, file, past_cursor < share, i == contents_turn, now))
            read_again(watch, file, now);
        watch->is_settling |= is_pending(file);
    }

    watch->contents_cursor++;
    watch->status_cursor = (first + share) % count;
}

static bool take_change(Watch *watch, Watched *file, uint32_t revision, Failure *failure) {
    Failure problem;
    FileVersion version = {.path = file->path, .revision = revision, .problem = problem.message};
    bool readable = file->latest != UNREADABLE ||
                    folder_read(files_folder(watch->files), file->path, &file->contents, &problem);
    version.is_missing = !readable && errno == ENOENT;

    // Thousands of files may go at once, so only the first gets a guess at where it went.
    bool is_first = files_revision(watch->files) < revision;
    if (version.is_missing && is_first)
        folder_suggest(files_folder(watch->files), file->path, &problem);

    Blob blob = {.data = file->contents.data, .size = file->contents.size};
    if (readable) version.blob = &blob;
    bool added = files_add_version(watch->files, &version, failure);
    file->taken = file->latest;
    buffer_free(&file->contents);
    return added;
}

// Whether the changes that have been seen have stood still for long enough to be taken.
static WatchResult judge_changes(const Watch *watch, double now) {
    WatchResult result = WATCH_QUIET;
    for (size_t i = 0; i < watch->watched.count; i++) {
        const Watched *file = &watch->watched.items[i];
        if (!is_pending(file)) continue;
        if (file->contents.size == 0 && now - file->changed_at < SETTLE_EMPTY_SECONDS)
            return WATCH_QUIET;
        if (now - file->changed_at < SETTLE_SECONDS)
            result = WATCH_SETTLING;
        else if (result == WATCH_QUIET)
            result = WATCH_CHANGED;
    }
    return result;
}

static WatchResult take_changes(Watch *watch, Failure *failure) {
    WatchResult result = WATCH_QUIET;
    uint32_t revision = files_revision(watch->files) + 1;
    for (size_t i = 0; i < watch->watched.count; i++) {
        Watched *file = &watch->watched.items[i];
        if (!is_pending(file)) continue;
        favour(watch, i);
        if (result == WATCH_QUIET) result = WATCH_CHANGED;
        if (!take_change(watch, file, revision, failure)) result = WATCH_FAILED;
    }
    return result;
}

WatchResult watch_poll(Watch *watch, double now, Failure *failure) {
    if (!files_folder(watch->files)) return WATCH_QUIET;
    adopt_new_paths(watch);
    if (watch->watched.count == 0) return WATCH_QUIET;

    look_for_changes(watch, now);
    WatchResult result = watch->is_settling ? judge_changes(watch, now) : WATCH_QUIET;
    return result == WATCH_CHANGED ? take_changes(watch, failure) : result;
}

WatchResult watch_flush(Watch *watch, double now, Failure *failure) {
    if (!files_folder(watch->files)) return WATCH_QUIET;
    adopt_new_paths(watch);

    for (size_t i = 0; i < watch->watched.count; i++) {
        Watched *file = &watch->watched.items[i];
        if (status_changed(watch, file)) read_again(watch, file, now);
    }
    return take_changes(watch, failure);
}
