// The Windows export: orrery.exe under the game's name, which plays the bundle beside it.
#include "base/bytes.h"
#include "base/os/search.h"
#include "export/runtime.h"

#include <string.h>

static const Runtime WINDOWS = {.title = "Windows",
                                .name = "windows",
                                .file = "orrery.exe",
                                .variable = "ORRERY_WINDOWS_RUNTIME"};

// From Microsoft's "PE Format": where a program says where its header is, and where in that header
// it says whether it wants a console.
enum { HEADER_POINTER_AT = 0x3C, SUBSYSTEM_AT = 92, SUBSYSTEM_WINDOWED = 2 };

// Marks the program as one that has no console, so that none flashes up as the game starts.
static bool mark_as_windowed(Buffer *program) {
    if (program->size < HEADER_POINTER_AT + 4) return false;
    uint64_t header = bytes_load(program->data + HEADER_POINTER_AT, 4);
    if (header + SUBSYSTEM_AT >= program->size || memcmp(program->data + header, "PE\0", 4) != 0)
        return false;

    program->data[header + SUBSYSTEM_AT] = SUBSYSTEM_WINDOWED;
    return true;
}

static bool prepare(Buffer *program, const char *folder, Failure *failure) {
    // What --version prints, with its NUL.
    static const char VERSION[] = "orrery " ORRERY_VERSION;
    if (search_bytes(buffer_text(program), program->size, VERSION, sizeof VERSION) &&
        mark_as_windowed(program))
        return true;

    return failure_set(failure,
                       "the Windows runtime in %s is damaged, or from another version of Orrery; "
                       "build it again with scripts/dev/windows.sh",
                       folder);
}

bool export_windows(const Export *export, Failure *failure) {
    Archive archive = {0};
    Buffer name = {0};
    Buffer folder = {0};
    archive_add_game(&archive, export);
    archive_name_program(export->title, &name);

    ArchiveFile *program = archive_add(&archive, "%s.exe", name.data);
    bool done = runtime_find(&WINDOWS, &folder, failure) &&
                runtime_read(program, folder.data, WINDOWS.file, failure) &&
                prepare(&program->contents, folder.data, failure) &&
                runtime_read(archive_add(&archive, "licenses/windows.txt"), folder.data,
                             "windows-licenses.txt", failure) &&
                archive_write(&archive, export->output, failure);

    buffer_free(&folder);
    buffer_free(&name);
    archive_free(&archive);
    return done;
}
