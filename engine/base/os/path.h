// Paths as text, with forward slashes. Nothing here looks at the disk.
#pragma once

#include "base/buffer.h"

// What follows the last slash.
const char *path_name(const char *path);
// Replaces `parent` with the folder that `path` lies in, which is "." for a bare name.
void path_parent(const char *path, Buffer *parent);
// Whether the path ends in an extension such as ".png", in any case.
bool path_has_extension(const char *path, const char *extension);
// Whether a name fits a pattern of our own, such as "*.sw[op]", in any case. Brackets hold no
// ranges.
bool path_matches(const char *name, const char *pattern);
// Whether `path` lies below `folder`. Both have come from disk_resolve.
bool path_is_below(const char *folder, const char *path);
