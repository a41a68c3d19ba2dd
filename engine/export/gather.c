// Chooses the files of a scene's folder that go into an export.
#include "assets/folder.h"
#include "base/os/disk.h"
#include "base/os/path.h"
#include "export/export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const SKIPPED_FOLDERS[] = {".*", "test", "tests", "node_modules", NULL};
static const char *const SKIPPED_FILES[] = {
    // Hidden files and tests.
    ".*", "*_test.lua",
    // What editors and file managers leave about.
    "*~", "#*#", "*.sw[op]", "*.bak", "*.orig", "*.rej", "*.tmp", "*.code-workspace", "*.sublime-*",
    "*.iml", "Thumbs.db", "desktop.ini",
    // The working files of art programs.
    "*.ase", "*.aseprite", "*.blend", "*.blend1", "*.kra", "*.psd", "*.xcf", "*.aup3",
    // Earlier exports and recordings.
    "*.zip", "*.orrery", BUNDLE_FILE_NAME, NULL};

// At least what a bundle adds to a file's name and contents.
enum { BYTES_AROUND_A_FILE = 16 };

typedef struct Gathering {
    const char *root;
    const char *main;
    Buffer path; // of the entry in hand, from the root, with a leading slash
    ARRAY(char *) chosen;
    size_t entries_seen, total_size;
    Buffer *warnings;
} Gathering;

// The folders above the one in hand, by which a link that loops is known.
typedef struct Ancestor {
    const struct Ancestor *parent;
    const char *resolved;
} Ancestor;

static bool matches(const char *name, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (path_matches(name, *patterns)) return true;
    return false;
}

static bool is_ancestor(const Ancestor *above, const char *resolved) {
    for (; above; above = above->parent)
        if (strcmp(above->resolved, resolved) == 0) return true;
    return false;
}

static bool holds_an_export(const char *folder) {
    Buffer marker = {0};
    buffer_printf(&marker, "%s/%s", folder, BUNDLE_FILE_NAME);
    bool exists = disk_status(marker.data).kind != DISK_MISSING;
    buffer_free(&marker);
    return exists;
}

static bool refuse_size(const Gathering *gathering, Failure *failure) {
    return failure_set(
        failure,
        "%s holds more than the %d files or %zu MB that an export may have; give the "
        "game a folder of its own",
        gathering->root, EXPORT_FILE_LIMIT, BUNDLE_SIZE_LIMIT >> 20);
}

static bool visit_folder(Gathering *gathering, const char *folder, const Ancestor *self,
                         Failure *failure);

// `resolved` is NULL for a broken link.
static bool take_entry(Gathering *gathering, const char *full, const char *resolved,
                       DiskStatus status, const Ancestor *parent, Failure *failure) {
    const char *path = gathering->path.data + 1;
    bool is_folder = status.kind == DISK_FOLDER;
    if (is_folder && resolved && is_ancestor(parent, resolved)) return true;
    if (is_folder && holds_an_export(full)) return true;

    if (!resolved || !path_is_below(gathering->root, resolved)) {
        buffer_printf(gathering->warnings, "%s is left out: it links outside the scene's folder\n",
                      path);
    } else if (is_folder) {
        Ancestor self = {.parent = parent, .resolved = resolved};
        return visit_folder(gathering, full, &self, failure);
    } else if (status.kind == DISK_FILE) {
        *ARRAY_PUSH(gathering->chosen) = memory_copy_text(path);
        gathering->total_size += (size_t)status.size + strlen(path) + BYTES_AROUND_A_FILE;
    }
    return gathering->total_size < BUNDLE_SIZE_LIMIT || refuse_size(gathering, failure);
}

static bool visit_entry(Gathering *gathering, const char *full, const Ancestor *parent,
                        Failure *failure) {
    DiskStatus status = disk_status(full);
    const char *const *skipped = status.kind == DISK_FOLDER ? SKIPPED_FOLDERS : SKIPPED_FILES;
    bool is_main = strcmp(gathering->path.data + 1, gathering->main) == 0;
    if (!is_main && matches(path_name(full), skipped)) return true;

    gathering->entries_seen++;
    if (gathering->entries_seen > EXPORT_FILE_LIMIT) return refuse_size(gathering, failure);

    char *resolved = disk_resolve(full);
    bool done = take_entry(gathering, full, resolved, status, parent, failure);
    free(resolved);
    return done;
}

// In order of name, so that the same files always make the same bundle.
static bool visit_folder(Gathering *gathering, const char *folder, const Ancestor *self,
                         Failure *failure) {
    DiskListing listing;
    if (!disk_list(folder, &listing))
        return failure_set(failure, "cannot read %s: %s", folder, strerror(errno));

    size_t length = gathering->path.size;
    Buffer full = {0};
    bool done = true;
    for (size_t i = 0; done && i < listing.count; i++) {
        const char *name = listing.items[i].name;
        buffer_clear(&full);
        buffer_printf(&full, "%s/%s", folder, name);
        buffer_printf(&gathering->path, "/%s", name);
        done = visit_entry(gathering, full.data, self, failure);
        buffer_resize(&gathering->path, length);
    }

    buffer_free(&full);
    disk_listing_free(&listing);
    return done;
}

// Everything is listed before anything is read, so that too large a folder is refused at once.
static bool gather_folder(Gathering *gathering, Buffer *bundle, Failure *failure) {
    Ancestor root = {.resolved = gathering->root};
    bool done = visit_folder(gathering, gathering->root, &root, failure);

    Buffer contents = {0};
    for (size_t i = 0; i < gathering->chosen.count; i++) {
        char *path = gathering->chosen.items[i];
        done = done && folder_read(gathering->root, path, &contents, failure);
        EmbeddedFile file = {.name = path, .data = contents.data, .size = contents.size};
        if (done) bundle_add(bundle, &file);
        free(path);
    }

    free((void *)gathering->chosen.items);
    buffer_free(&gathering->path);
    buffer_free(&contents);
    return done;
}

bool export_gather(FileSource source, const char *main, const char *name, Buffer *bundle,
                   Buffer *warnings, Failure *failure) {
    bundle_begin(bundle, main, name);
    for (const EmbeddedFile *file = source.embedded; file && file->name; file++)
        bundle_add(bundle, file);

    bool done = true;
    if (source.folder) {
        char *root = disk_resolve(source.folder);
        Gathering gathering = {.root = root, .main = main, .warnings = warnings};
        if (root)
            done = gather_folder(&gathering, bundle, failure);
        else
            done = failure_set(failure, "cannot read %s: %s", source.folder, strerror(errno));
        free(root);
    }

    bundle_end(bundle);
    return done;
}
