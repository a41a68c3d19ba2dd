#include "assets/folder.h"

#include "assets/files.h"
#include "base/os/disk.h"
#include "base/suggest.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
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
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            if (normal->size == 0) return refuse_outside(path, failure);
            const char *slash = strrchr(normal->data, '/');
            buffer_resize(normal, slash ? (size_t)(slash - normal->data) : 0);
        } else if (length != 1 || part[0] != '.') {
            if (normal->size > 0) buffer_append_text(normal, "/");
            buffer_append(normal, part, length);
        }
        part += length;
    }
    return normal->size > 0 || failure_set(failure, "'%s' names no file", path);
}

// Adds to `guess` the entry of that folder that is nearest to `name`.
static bool guess_entry(const char *name, Buffer *guess) {
    struct dirent **entries = NULL;
    int count = scandir(guess->data, &entries, NULL, NULL);
    Suggestion suggestion = suggest_begin(name);
    const char *exact = NULL;
    for (int i = 0; i < count; i++) {
        const char *entry = entries[i]->d_name;
        if (entry[0] == '.') continue;
        if (strcmp(entry, name) == 0 || (!exact && strcasecmp(entry, name) == 0)) exact = entry;
        suggest_offer(&suggestion, entry);
    }
    const char *best = exact ? exact : suggestion.best;
    if (best) buffer_printf(guess, "/%s", best);
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
    return best != NULL;
}

bool folder_contains(const char *folder, const char *resolved) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(resolved, folder, length) == 0 && resolved[length] == '/';
}

// Follows `path` down from `guess`, by the nearest name at each step.
static bool guess_spelling(const char *folder, const char *path, Buffer *guess) {
    char *parts = memory_copy_text(path);
    char *rest = NULL;
    char resolved[PATH_MAX];
    bool found = true;
    for (char *part = strtok_r(parts, "/", &rest); found && part; part = strtok_r(NULL, "/", &rest))
        found = guess_entry(part, guess) && realpath(guess->data, resolved) &&
                folder_contains(folder, resolved);
    free(parts);
    return found;
}

// Looks below `guess` for a file of that name, in any case, among `*budget` entries at most.
static bool guess_place(const char *name, Buffer *guess, int *budget) {
    DIR *listing = opendir(guess->data);
    if (!listing) return false;
    size_t size = guess->size;
    bool found = false;
    for (const struct dirent *entry; !found && (*budget)-- > 0 && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        buffer_printf(guess, "/%s", entry->d_name);
        found = entry->d_type == DT_DIR
                    ? guess_place(name, guess, budget)
                    : entry->d_type == DT_REG && strcasecmp(entry->d_name, name) == 0;
        if (!found) buffer_resize(guess, size);
    }
    closedir(listing);
    return found;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The same name in another folder is likelier meant than another name in the same folder.
void folder_suggest(const char *folder, const char *path, Failure *failure) {
    Buffer spelling = {0};
    Buffer place = {0};
    buffer_append_text(&spelling, folder);
    buffer_append_text(&place, folder);
    const char *guess = guess_spelling(folder, path, &spelling) ? spelling.data : NULL;
    int budget = SEARCH_LIMIT;
    if ((!guess || strcasecmp(last_part(guess), last_part(path)) != 0) &&
        guess_place(last_part(path), &place, &budget))
        guess = place.data;
    if (guess)
        failure_set(failure, "there is no file %s; did you mean %s?", path,
                    guess + strlen(folder) + 1);
    buffer_free(&spelling);
    buffer_free(&place);
}

bool folder_read(const char *folder, const char *path, Buffer *contents, Failure *failure) {
    Buffer full = {0};
    buffer_printf(&full, "%s/%s", folder, path);
    char resolved[PATH_MAX];
    bool exists = realpath(full.data, resolved) != NULL;
    int cause = errno;
    buffer_free(&full);
    if (exists) {
        if (!folder_contains(folder, resolved)) return refuse_outside(path, failure);
        if (disk_read(resolved, FILES_SIZE_LIMIT, contents, failure)) return true;
        cause = errno;
    }
    errno = cause == ENOTDIR ? ENOENT : cause;
    if (errno == ENOENT) return failure_set(failure, "there is no file %s", path);
    if (cause == EFBIG)
        return failure_set(failure, "%s is over the limit of %zu MB", path, FILES_SIZE_LIMIT >> 20);
    if (cause == EINVAL) return failure_set(failure, "%s is not a regular file", path);
    return failure_set(failure, "cannot read %s: %s", path, strerror(cause));
}
