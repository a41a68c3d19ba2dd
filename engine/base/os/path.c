// Paths by POSIX.
#include "base/os/path.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_parent(const char *path, Buffer *parent) {
    char *copy = memory_copy_text(path);
    buffer_clear(parent);
    buffer_append_text(parent, dirname(copy));
    free(copy);
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_matches(const char *name, const char *pattern) {
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

bool path_is_below(const char *folder, const char *path) {
    // Of resolved paths, only the root ends in a slash.
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
