// The playground exports into a folder, which its page packs.
#include "export/archive.h"

bool archive_write_zip(const Archive *archive, const char *path, Failure *failure) {
    (void)archive;
    return failure_set(failure, "cannot write %s: this build has no zip library", path);
}
