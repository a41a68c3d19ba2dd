// Versions are kept in one list, in the order added. A hash table by path gives each file the
// indices of its own.
#include "assets/files.h"

#include "assets/folder.h"
#include "base/hash.h"
#include "base/os/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// How many of a file's newest versions are compared with new contents.
enum { RECENT_VERSIONS = 16 };

typedef struct File {
    char *path;
    ARRAY(size_t) versions; // indices, in revision order
} File;

struct Files {
    char *folder;
    ARRAY(EmbeddedFile) embedded; // in order of name
    File *table;                  // open addressing; the size is a power of two
    size_t table_size, file_count;
    ARRAY(FileVersion) versions;
    ARRAY(Blob *) blobs; // by id - 1
    size_t total_size;
    uint32_t revision;
    ARRAY(Failure) warnings;
    Buffer path; // the path being looked up, normalised

    FileVersion trial; // its path is NULL if there is none
    Blob trial_blob;
    Buffer trial_text;
};

// The path's slot, or the empty one where it belongs, by linear probing.
static File *table_slot(File *table, size_t size, const char *path) {
    size_t slot = (size_t)hash_of(path, strlen(path)) & (size - 1);
    while (table[slot].path && strcmp(table[slot].path, path) != 0) slot = (slot + 1) & (size - 1);
    return &table[slot];
}

static void table_resize(Files *files, size_t size) {
    File *table = memory_zeroed(size * sizeof *table);
    for (size_t i = 0; i < files->table_size; i++)
        if (files->table[i].path) *table_slot(table, size, files->table[i].path) = files->table[i];

    free(files->table);
    files->table = table;
    files->table_size = size;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const EmbeddedFile *)a)->name, ((const EmbeddedFile *)b)->name);
}

static const EmbeddedFile *find_embedded(const Files *files, const char *path) {
    if (files->embedded.count == 0) return NULL;
    return bsearch(&(EmbeddedFile){.name = path}, files->embedded.items, files->embedded.count,
                   sizeof(EmbeddedFile), compare_names);
}

Files *files_create(FileSource source) {
    Files *files = memory_zeroed(sizeof *files);
    for (const EmbeddedFile *file = source.embedded; file && file->name; file++)
        *ARRAY_PUSH(files->embedded) = *file;
    if (files->embedded.count > 0)
        qsort(files->embedded.items, files->embedded.count, sizeof(EmbeddedFile), compare_names);

    if (source.folder) files->folder = disk_resolve(source.folder);
    table_resize(files, 64);
    return files;
}

void files_destroy(Files *files) {
    if (!files) return;

    for (size_t i = 0; i < files->table_size; i++) {
        free(files->table[i].path);
        free(files->table[i].versions.items);
    }
    for (size_t i = 0; i < files->versions.count; i++)
        free((void *)files->versions.items[i].problem);
    for (size_t i = 0; i < files->blobs.count; i++) free(files->blobs.items[i]);

    free(files->table);
    free(files->embedded.items);
    free(files->versions.items);
    free((void *)files->blobs.items);
    free(files->warnings.items);
    free(files->folder);
    buffer_free(&files->path);
    buffer_free(&files->trial_text);
    free(files);
}

static const FileVersion *nth_version(const Files *files, const File *file, size_t n) {
    return &files->versions.items[file->versions.items[n]];
}

// A file that goes back to recent contents, as on an undo, shares that blob.
static const Blob *recent_blob(const Files *files, const File *file, const Blob *contents) {
    for (size_t age = 1; age <= RECENT_VERSIONS && age <= file->versions.count; age++) {
        const Blob *blob = nth_version(files, file, file->versions.count - age)->blob;
        if (!blob || blob->size != contents->size) continue;
        if (blob->size == 0 || memcmp(blob->data, contents->data, blob->size) == 0) return blob;
    }
    return NULL;
}

// The bytes and their NUL follow the Blob in one allocation.
static const Blob *blob_create(Files *files, const char *path, const Blob *contents) {
    Blob *blob = memory_zeroed(sizeof *blob + contents->size + 1);
    if (contents->size > 0) memcpy(blob + 1, contents->data, contents->size);

    *ARRAY_PUSH(files->blobs) = blob; // NOLINT(bugprone-sizeof-expression): a list of pointers
    *blob = (Blob){
        .id = (uint32_t)files->blobs.count,
        .path = path,
        .data = (const char *)(blob + 1),
        .size = contents->size,
    };
    files->total_size += blob->size;
    return blob;
}

bool files_add_version(Files *files, const FileVersion *version, Failure *failure) {
    if (2 * files->file_count >= files->table_size) table_resize(files, 2 * files->table_size);
    File *file = table_slot(files->table, files->table_size, version->path);

    size_t count = file->versions.count;
    if (count > 0 && nth_version(files, file, count - 1)->revision >= version->revision)
        return failure_set(failure, "the versions of %s are out of order", version->path);
    if (!file->path && files->file_count == FILES_COUNT_LIMIT)
        return failure_set(failure, "%s: a run is limited to %d files", version->path,
                           FILES_COUNT_LIMIT);

    const Blob *blob = version->blob ? recent_blob(files, file, version->blob) : NULL;
    if (version->blob && !blob && version->blob->size > FILES_TOTAL_LIMIT - files->total_size)
        return failure_set(failure,
                           "%s: a run is limited to %zu MB of files, their old versions included",
                           version->path, FILES_TOTAL_LIMIT >> 20);

    if (!file->path) {
        file->path = memory_copy_text(version->path);
        files->file_count++;
    }

    FileVersion copy = {.path = file->path, .revision = version->revision};
    if (version->blob) {
        copy.blob = blob ? blob : blob_create(files, file->path, version->blob);
    } else {
        copy.problem = memory_copy_text(version->problem ? version->problem : "");
        copy.is_missing = version->is_missing;
    }

    *ARRAY_PUSH(file->versions) = files->versions.count;
    *ARRAY_PUSH(files->versions) = copy;
    if (copy.revision > files->revision) files->revision = copy.revision;
    return true;
}

const FileVersion *files_find(const Files *files, const char *path, uint32_t revision) {
    const File *file = table_slot(files->table, files->table_size, path);
    if (revision == FILES_TRIAL_REVISION && file->path && file->path == files->trial.path)
        return &files->trial;

    // Binary search for the first version that is newer than the revision.
    size_t low = 0;
    size_t high = file->versions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (nth_version(files, file, middle)->revision <= revision)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? nth_version(files, file, low - 1) : NULL;
}

uint32_t files_find_id(const Files *files, const char *path, uint32_t revision) {
    const FileVersion *version = files_find(files, path, revision);
    return version && version->blob ? version->blob->id : 0;
}

// Adds revision 0 of a file: what its source has now, or why that cannot be read.
static bool pin(Files *files, const char *path, bool suggests, Failure *failure) {
    Buffer contents = {0};
    Failure problem;
    Blob blob = {0};
    FileVersion version = {.path = path, .problem = problem.message, .is_missing = true};

    const EmbeddedFile *embedded = find_embedded(files, path);
    if (embedded) {
        blob = (Blob){.data = embedded->data, .size = embedded->size};
        version.blob = &blob;
    } else if (!files->folder) {
        failure_set(&problem, "there is no file %s", path);
    } else if (folder_read(files->folder, path, &contents, &problem)) {
        blob = (Blob){.data = contents.data, .size = contents.size};
        version.blob = &blob;
        if (folder_warn_of_spelling(files->folder, path, &problem))
            *ARRAY_PUSH(files->warnings) = problem;
    } else {
        version.is_missing = errno == ENOENT;
        if (version.is_missing && suggests) folder_suggest(files->folder, path, &problem);
    }

    bool added = files_add_version(files, &version, failure);
    buffer_free(&contents);
    return added;
}

static const FileVersion *find_or_pin(Files *files, const char *path, uint32_t revision,
                                      bool suggests, Failure *failure) {
    if (!folder_normalize(path, &files->path, failure)) return NULL;
    const FileVersion *version = files_find(files, files->path.data, revision);
    if (version) return version;

    if (!pin(files, files->path.data, suggests, failure)) return NULL;
    return files_find(files, files->path.data, revision);
}

const Blob *files_read(Files *files, const char *path, uint32_t revision, Failure *failure) {
    const FileVersion *version = find_or_pin(files, path, revision, true, failure);
    if (version && !version->blob) failure_set(failure, "%s", version->problem);
    return version ? version->blob : NULL;
}

bool files_exists(Files *files, const char *path, uint32_t revision) {
    const FileVersion *version = find_or_pin(files, path, revision, false, &(Failure){0});
    return version && version->blob;
}

bool files_edit(Files *files, const char *path, const char *data, size_t size, Failure *failure) {
    const FileVersion *old = find_or_pin(files, path, files->revision, false, failure);
    if (!old) return false;

    Blob contents = {.data = data, .size = size};
    FileVersion version = {.path = old->path, .revision = files->revision + 1, .blob = &contents};
    return files_add_version(files, &version, failure);
}

void files_try(Files *files, const char *path, const char *data, size_t size) {
    files->trial = (FileVersion){0};
    const FileVersion *newest = path ? files_find(files, path, files->revision) : NULL;
    if (!newest || !newest->blob) return;

    buffer_clear(&files->trial_text);
    buffer_append(&files->trial_text, data, size);
    files->trial_blob = *newest->blob;
    files->trial_blob.data = buffer_text(&files->trial_text);
    files->trial_blob.size = size;
    files->trial = (FileVersion){
        .path = newest->path, .revision = FILES_TRIAL_REVISION, .blob = &files->trial_blob};
}

const Blob *files_blob(const Files *files, uint32_t id) {
    return id >= 1 && id <= files->blobs.count ? files->blobs.items[id - 1] : NULL;
}

bool files_take_warning(Files *files, Failure *warning) {
    if (files->warnings.count == 0) return false;
    *warning = files->warnings.items[--files->warnings.count];
    return true;
}

const char *files_folder(const Files *files) {
    return files->folder;
}

void files_set_folder(Files *files, const char *folder) {
    free(files->folder);
    files->folder = disk_resolve(folder);
}

uint32_t files_revision(const Files *files) {
    return files->revision;
}

size_t files_version_count(const Files *files) {
    return files->versions.count;
}

const FileVersion *files_version_at(const Files *files, size_t index) {
    return &files->versions.items[index];
}
