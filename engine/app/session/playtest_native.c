// A playtest's recording goes beside the game, or home if the game lies where its player may not
// write.
#include "app/session/playtest.h"
#include "base/os/disk.h"
#include "base/os/process.h"

bool playtest_deliver(const char *name, const Buffer *contents, Buffer *outcome, Failure *failure) {
    Buffer path = {0};
    disk_beside_executable(name, &path);
    bool is_written = disk_write_atomically(path.data, contents->data, contents->size, failure);

    const char *home = process_home_folder();
    if (!is_written && home) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", home, name);
        is_written = disk_write_atomically(path.data, contents->data, contents->size, failure);
    }

    if (is_written) buffer_printf(outcome, "The recording is saved as %s", path.data);
    buffer_free(&path);
    return is_written;
}
