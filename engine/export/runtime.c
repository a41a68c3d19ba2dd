// Looks for a runtime near the running executable.
#include "export/runtime.h"

#include "base/os/disk.h"

#include <stdlib.h>
#include <string.h>

static bool is_in(const Runtime *runtime, Buffer *folder) {
    size_t length = folder->size;
    buffer_printf(folder, "/%s", runtime->file);
    bool exists = disk_status(folder->data).kind == DISK_FILE;
    buffer_resize(folder, length);
    return exists;
}

static bool is_near(const Runtime *runtime, Buffer *folder) {
    // Beside the executable in a build folder or the zip, and under share/ once installed.
    static const char *const PLACES[] = {"", "../share/orrery/"};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        disk_beside_executable(PLACES[i], folder);
        buffer_append_text(folder, runtime->name);
        if (is_in(runtime, folder)) return true;
    }

    // On Windows, the running program is the runtime for Windows.
    disk_beside_executable(".", folder);
    return is_in(runtime, folder);
}

static bool check_version(const Runtime *runtime, const char *folder, Failure *failure) {
    static const char FIRST_LINE[] = "// Orrery " ORRERY_VERSION "\n";
    char start[sizeof FIRST_LINE] = "";
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, runtime->script);
    disk_read_start(path.data, start, sizeof start - 1);
    buffer_free(&path);

    return strcmp(start, FIRST_LINE) == 0 ||
           failure_set(failure,
                       "the %s runtime in %s is damaged, or from another version of Orrery; "
                       "build it again with scripts/dev/%s.sh",
                       runtime->title, folder, runtime->name);
}

bool runtime_find(const Runtime *runtime, Buffer *folder, Failure *failure) {
    const char *chosen = getenv(runtime->variable);
    bool is_chosen = chosen && *chosen;
    if (is_chosen) buffer_append_text(folder, chosen);
    if (is_chosen ? is_in(runtime, folder) : is_near(runtime, folder))
        return !runtime->script || check_version(runtime, folder->data, failure);

    return failure_set(failure,
                       "the %s runtime is missing. Build it once with scripts/dev/%s.sh in "
                       "Orrery's source folder, or set %s to a folder that has it",
                       runtime->title, runtime->name, runtime->variable);
}

bool runtime_read(ArchiveFile *file, const char *folder, const char *name, Failure *failure) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    bool done = archive_read(file, path.data, failure);
    buffer_free(&path);
    return done;
}
