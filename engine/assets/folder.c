// Checks and reads a scene's paths, and guesses what a mistyped one meant.
#include "assets/folder.h"

#include "assets/files.h"
#include "base/os/disk.h"
#include "base/os/path.h"
#include "base/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCH_LIMIT = 1000 };

static bool refuse_outside(const char *path, Failure *failure) {
    errno = EACCES;
    return failure_set(failure, "%s is outside the scene's folder", path);
}

bool folder_normalize(const char *path, Buffer *normal, Failure *failure) {
    if (strlen(path) > FILES_PATH_LIMIT)
        return failure_set(failure, "a path is limited to %d bytes", FILES_PATH_LIMIT);
    if (path[0] == '/' || path[0] == '\\') return refuse_outside(path, failure);

    buffer_resize(normal, 0);
    for (const char *part = path; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        bool is_here = length == 1 && part[0] == '.';
        bool is_parent = length == 2 && strncmp(part, "..", 2) == 0;
        if (is_parent) {
            if (normal->size == 0) return refuse_outside(path, failure);
            const char *slash = strrchr(normal->data, '/');
            buffer_resize(normal, slash ? (size_t)(slash - normal->data) : 0);
        } else if (!is_here) {
            if (normal->size > 0) buffer_append_text(normal, "/");
            buffer_append(normal, part, length);
        }
        part += length;
    }

    return normal->size > 0 || failure_set(failure, "'%s' names no file", path);
}

// Adds to `guess` the entry of that folder that is nearest to `name`.
static bool guess_entry(const char *name, Buffer *guess) {
    DiskListing listing;
    disk_list(guess->data, &listing);

    Suggestion suggestion = suggest_begin(name);
    const char *exact = NULL;
    for (size_t i = 0; i < listing.count; i++) {
        const char *entry = listing.items[i].name;
        if (entry[0] == '.') continue;
        if (strcmp(entry, name) == 0 || (!exact && strcasecmp(entry, name) == 0)) exact = entry;
        suggest_offer(&suggestion, entry);
    }

    const char *best = exact ? exact : suggestion.best;
    if (best) buffer_printf(guess, "/%s", best);
    disk_listing_free(&listing);
    return best != NULL;
}

static bool leads_below(const char *folder, const char *path) {
    char *resolved = disk_resolve(path);
    bool is_below = resolved && path_is_below(folder, resolved);
    free(resolved);
    return is_below;
}

// Follows `path` down from `guess`, by the nearest name at each step.
static bool guess_spelling(const char *folder, const char *path, Buffer *guess) {
    char *parts = memory_copy_text(path);
    char *rest = NULL;
    bool found = true;
    for (char *part = strtok_r(parts, "/", &rest); found && part; part = strtok_r(NULL, "/", &rest))
        found = guess_entry(part, guess) && leads_below(folder, guess->data);
    free(parts);
    return found;
}

// Looks below `guess` for a file of that name, in any case, among `*budget` entries at most.
static bool guess_place(const char *name, Buffer *guess, int *budget) {
    DiskListing listing;
    disk_list(guess->data, &listing);

    size_t size = guess->size;
    bool found = false;
    for (size_t i = 0; !found && *budget > 0 && i < listing.count; i++) {
        const DiskEntry *entry = &listing.items[i];
        --*budget;
        if (entry->name[0] == '.') continue;

        buffer_printf(guess, "/%s", entry->name);
        if (entry->kind == DISK_FOLDER) found = guess_place(name, guess, budget);
        if (entry->kind == DISK_FILE) found = strcasecmp(entry->name, name) == 0;
        if (!found) buffer_resize(guess, size);
    }

    disk_listing_free(&listing);
    return found;
}

// The same name in another folder is likelier meant than another name in the same folder.
void folder_suggest(const char *folder, const char *path, Failure *failure) {
    Buffer spelling = {0};
    Buffer place = {0};
    buffer_append_text(&spelling, folder);
    buffer_append_text(&place, folder);

    const char *name = path_name(path);
    const char *guess = guess_spelling(folder, path, &spelling) ? spelling.data : NULL;
    bool has_same_name = guess && strcasecmp(path_name(guess), name) == 0;
    int budget = SEARCH_LIMIT;
    if (!has_same_name && guess_place(name, &place, &budget)) guess = place.data;

    if (guess)
        failure_set(failure, "there is no file %s; did you mean %s?", path,
                    guess + strlen(folder) + 1);
    buffer_free(&spelling);
    buffer_free(&place);
}

static bool refuse_unreadable(const char *path, int cause, Failure *failure) {
    errno = cause == ENOTDIR ? ENOENT : cause;
    if (errno == ENOENT) return failure_set(failure, "there is no file %s", path);
    if (cause == EFBIG)
        return failure_set(failure, "%s is over the limit of %zu MB", path, FILES_SIZE_LIMIT >> 20);
    if (cause == EINVAL) return failure_set(failure, "%s is not a regular file", path);
    return failure_set(failure, "cannot read %s: %s", path, strerror(cause));
}

bool folder_read(const char *folder, const char *path, Buffer *contents, Failure *failure) {
    Buffer full = {0};
    buffer_printf(&full, "%s/%s", folder, path);
    char *resolved = disk_resolve(full.data);
    bool is_outside = resolved && !path_is_below(folder, resolved);
    bool is_read =
        resolved && !is_outside && disk_read(resolved, FILES_SIZE_LIMIT, contents, failure);
    int cause = errno;
    free(resolved);
    buffer_free(&full);

    if (is_outside) return refuse_outside(path, failure);
    return is_read || refuse_unreadable(path, cause, failure);
}

// Whether any name in `path` after its first `start` bytes is that of a link.
static bool has_link(const char *path, size_t start) {
    Buffer part = {0};
    bool found = false;
    for (size_t end = start; !found && path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        buffer_clear(&part);
        buffer_append(&part, path, end);
        found = disk_kind(part.data) == DISK_LINK;
    }

    buffer_free(&part);
    return found;
}

// Besides the case of any letter, Windows overlooks a dot at the end, and has short names such as
// "LONGNA~1.PNG". So this asks the disk for the name, rather than compare letters.
bool folder_warn_of_spelling(const char *folder, const char *path, Failure *warning) {
    Buffer full = {0};
    buffer_append_text(&full, folder);
    if (full.data[full.size - 1] != '/') buffer_append_text(&full, "/");
    size_t start = full.size;
    buffer_append_text(&full, path);

    char *resolved = disk_resolve(full.data);
    bool differs = resolved && path_is_below(folder, resolved) &&
                   strcmp(resolved, full.data) != 0 && !has_link(full.data, start);
    if (differs)
        failure_set(warning,
                    "%s is called %s on the disk; by any other spelling it will not be found on "
                    "Linux, or in an export",
                    path, resolved + start);

    free(resolved);
    buffer_free(&full);
    return differs;
}
