// Chooses the files of a scene's folder that go into an export.
#include "assets/folder.h"
#include "base/os/disk.h"
#include "base/os/path.h"
#include "export/export.h"
#include "maps/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const SKIPPED_FOLDERS[] = {".*", "test", "tests", "node_modules", NULL};
static const char *const SKIPPED_FILES[] = {
    // Hidden files and tests.
    ".*", "*_test.lua",
    // What editors and file managers leave about.
    "*~", "#*#", "*.sw[op]", "*.bak", "*.orig", "*.rej", "*.tmp", "*.code-workspace", "*.sublime-*",
    "*.tiled-session", "*.iml", "Thumbs.db", "desktop.ini",
    // The working files of art programs.
    "*.blend", "*.blend1", "*.kra", "*.psd", "*.xcf", "*.aup3",
    // Earlier exports and recordings.
    "*.zip", "*.orrery", BUNDLE_FILE_NAME, NULL};

// Working files that a game can also use as they are. They go in only if it does.
static const char *const ART_FILES[] = {"*.ase", "*.aseprite", NULL};
static const char *const MAP_FILES[] = {"*.tmx", "*.tmj", "*.json", NULL};
static const char *const NAMING_FILES[] = {"*.lua",  "*.t[ms][xj]", "*.json",
                                           "*.ldtk", "*.ldtkl",     NULL};

// At least what a bundle adds to a file's name and contents.
enum { BYTES_AROUND_A_FILE = 16 };

typedef struct Gathering {
    const char *root;
    const char *main;
    Buffer path; // of the entry in hand, from the root, with a leading slash
    ARRAY(char *) chosen;
    size_t entries_seen, total_size;
    Buffer contents; // of the file in hand
    Buffer mentions; // the lines that name art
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
        size_t size = matches(path_name(path), ART_FILES) ? 0 : (size_t)status.size;
        gathering->total_size += size + strlen(path) + BYTES_AROUND_A_FILE;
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

// Adds to `mentions` each line of a text that has an Aseprite file's extension in it.
static void note_mentions(const char *text, Buffer *mentions) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        size_t start = mentions->size;
        buffer_append(mentions, text, length + (text[length] != '\0'));
        if (!strstr(mentions->data + start, ".ase")) buffer_resize(mentions, start);
        text += length + (text[length] != '\0');
    }
}

// A name that the game puts together, as in name .. ".ase" or "%s.ase", could be any file's.
static bool is_mentioned(const char *path, const Buffer *mentions) {
    static const char *const COMPUTED[] = {"\".ase", "'.ase", "%s.ase", "%d.ase"};
    for (size_t i = 0; i < COUNT_OF(COMPUTED); i++)
        if (strstr(buffer_text(mentions), COMPUTED[i])) return true;
    return strstr(buffer_text(mentions), path_name(path)) != NULL;
}

static bool add_file(Gathering *gathering, const char *path, Buffer *bundle, Failure *failure) {
    Buffer *contents = &gathering->contents;
    if (!folder_read(gathering->root, path, contents, failure)) return false;
    if (matches(path_name(path), NAMING_FILES))
        note_mentions(buffer_text(contents), &gathering->mentions);

    Blob blob = {.path = path, .data = buffer_text(contents), .size = contents->size};
    if (matches(path_name(path), MAP_FILES)) map_make_portable(&blob, contents);
    bundle_add(bundle,
               &(EmbeddedFile){.name = path, .data = contents->data, .size = contents->size});
    return bundle->size < BUNDLE_SIZE_LIMIT || refuse_size(gathering, failure);
}

// Everything is listed before anything is read, so that too large a folder is refused at once.
static bool gather_folder(Gathering *gathering, Buffer *bundle, Failure *failure) {
    Ancestor root = {.resolved = gathering->root};
    bool done = visit_folder(gathering, gathering->root, &root, failure);

    // The art comes last, when all that could name it has been read.
    for (size_t i = 0; done && i < gathering->chosen.count; i++) {
        const char *path = gathering->chosen.items[i];
        if (!matches(path_name(path), ART_FILES)) done = add_file(gathering, path, bundle, failure);
    }
    for (size_t i = 0; i < gathering->chosen.count; i++) {
        char *path = gathering->chosen.items[i];
        if (done && matches(path_name(path), ART_FILES) && is_mentioned(path, &gathering->mentions))
            done = add_file(gathering, path, bundle, failure);
        free(path);
    }

    free((void *)gathering->chosen.items);
    buffer_free(&gathering->path);
    buffer_free(&gathering->contents);
    buffer_free(&gathering->mentions);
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
