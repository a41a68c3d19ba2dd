// The same on every system.
#include "base/os/path.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_parent(const char *path, Buffer *parent) {
    // Step back over slashes at the end, the name, and the slashes before it, but not the root.
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    while (length > 0 && path[length - 1] != '/') length--;
    while (length > 1 && path[length - 1] == '/') length--;

    buffer_clear(parent);
    buffer_append(parent, length > 0 ? path : ".", length > 0 ? length : 1);
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool is_same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool path_matches(const char *name, const char *pattern) {
    if (*pattern == '*')
        return path_matches(name, pattern + 1) || (*name && path_matches(name + 1, pattern));
    if (!*pattern || !*name) return *pattern == *name;

    bool fits = *pattern == '?' || is_same_letter(*pattern, *name);
    if (*pattern == '[') {
        fits = false;
        while (*++pattern != ']') fits |= is_same_letter(*pattern, *name);
    }
    return fits && path_matches(name + 1, pattern + 1);
}

bool path_is_below(const char *folder, const char *path) {
    // Of resolved paths, only a root ends in a slash.
    size_t length = strlen(folder);
    if (length > 0 && folder[length - 1] == '/') length--;
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
