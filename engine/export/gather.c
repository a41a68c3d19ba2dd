// Chooses the files of a scene's folder that go into an export.
#include "assets/folder.h"
#include "export/export.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    struct stat status;
} Ancestor;

static bool matches(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0) patterns++;
    return *patterns != NULL;
}

static bool loops(const Ancestor *folder) {
    for (const Ancestor *above = folder->parent; above; above = above->parent)
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino)
            return true;
    return false;
}

static bool is_inside(const Gathering *gathering, const char *path) {
    char *resolved = realpath(path, NULL);
    bool inside = resolved && folder_contains(gathering->root, resolved);
    free(resolved);
    return inside;
}

static bool holds_an_export(const char *folder) {
    Buffer marker = {0};
    buffer_printf(&marker, "%s/%s", folder, BUNDLE_FILE_NAME);
    bool exists = access(marker.data, F_OK) == 0;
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

static bool visit_entry(Gathering *gathering, const char *full, const Ancestor *parent,
                        Failure *failure) {
    const char *name = strrchr(full, '/') + 1;
    const char *path = gathering->path.data + 1;
    Ancestor self = {parent};
    bool exists = stat(full, &self.status) == 0;
    bool is_folder = exists && S_ISDIR(self.status.st_mode);
    if (strcmp(path, gathering->main) != 0 &&
        matches(name, is_folder ? SKIPPED_FOLDERS : SKIPPED_FILES))
        return true;
    if (++gathering->entries_seen > EXPORT_FILE_LIMIT) return refuse_size(gathering, failure);
    if (is_folder && (loops(&self) || holds_an_export(full))) return true;

    if (!is_inside(gathering, full)) {
        buffer_printf(gathering->warnings, "%s is left out: it links outside the scene's folder\n",
                      path);
    } else if (is_folder) {
        return visit_folder(gathering, full, &self, failure);
    } else if (exists && S_ISREG(self.status.st_mode)) {
        *ARRAY_PUSH(gathering->chosen) = memory_copy_text(path);
        gathering->total_size += (size_t)self.status.st_size + strlen(path) + 16;
    }
    return gathering->total_size < BUNDLE_SIZE_LIMIT || refuse_size(gathering, failure);
}

// In order of name, so that the same files always make the same bundle.
static bool visit_folder(Gathering *gathering, const char *folder, const Ancestor *self,
                         Failure *failure) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) return failure_set(failure, "cannot read %s: %s", folder, strerror(errno));
    size_t length = gathering->path.size;
    Buffer full = {0};
    bool done = true;
    for (int i = 0; i < count; i++) {
        buffer_clear(&full);
        buffer_printf(&full, "%s/%s", folder, entries[i]->d_name);
        buffer_printf(&gathering->path, "/%s", entries[i]->d_name);
        done = done && visit_entry(gathering, full.data, self, failure);
        buffer_resize(&gathering->path, length);
        free(entries[i]);
    }
    free((void *)entries);
    buffer_free(&full);
    return done;
}

// Everything is listed before anything is read, so that too large a folder is refused at once.
static bool gather_folder(Gathering *gathering, Buffer *bundle, Failure *failure) {
    Ancestor root = {0};
    stat(gathering->root, &root.status);
    bool done = visit_folder(gathering, gathering->root, &root, failure);
    Buffer contents = {0};
    for (size_t i = 0; i < gathering->chosen.count; i++) {
        char *path = gathering->chosen.items[i];
        done = done && folder_read(gathering->root, path, &contents, failure);
        if (done) bundle_add(bundle, &(EmbeddedFile){path, contents.data, contents.size});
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
        char *root = realpath(source.folder, NULL);
        Gathering gathering = {.root = root, .main = main, .warnings = warnings};
        done = root ? gather_folder(&gathering, bundle, failure)
                    : failure_set(failure, "cannot read %s: %s", source.folder, strerror(errno));
        free(root);
    }
    bundle_end(bundle);
    return done;
}
