// Every version of every file that a run has read, so that the past can be simulated again.
//
// The first read of a path pins what is there, or that nothing is. From then on the answer depends
// only on the revision asked for. A revision is made when watched files change or one is edited in
// memory, and the game moves to it by a reload event.
#pragma once

#include "assets/blob.h"
#include "base/embedded.h"
#include "base/failure.h"

#define FILES_SIZE_LIMIT ((size_t)128 << 20)
#define FILES_TOTAL_LIMIT ((size_t)1024 << 20)
enum { FILES_PATH_LIMIT = 1024, FILES_COUNT_LIMIT = 100000 };

typedef struct Files Files;

// Where unpinned paths are looked up. With neither, as in a replay, they are missing.
typedef struct FileSource {
    const char *folder;
    const EmbeddedFile *embedded;
} FileSource;

typedef struct FileVersion {
    const char *path;    // save data has a path that starts with "/", which no scene's file can
    uint32_t revision;   // the first that sees it; 0 for the version pinned by the first read
    const Blob *blob;    // NULL when the file could not be read
    const char *problem; // then why, without any absolute path
    bool is_missing;     // and whether that is only because there is no such file
} FileVersion;

Files *files_create(FileSource source);
void files_destroy(Files *files);
// The scene's folder as an absolute path, or NULL.
const char *files_folder(const Files *files);
// Gives files that have no folder, as a replay's, one to look up unpinned paths in.
void files_set_folder(Files *files, const char *folder);

// `path` is as a scene wrote it. One that leaves the folder, by "..", "/" or a link, is refused.
const Blob *files_read(Files *files, const char *path, uint32_t revision, Failure *failure);
// Whether files_read would succeed. It spends no time on what a missing file's name might have
// meant.
bool files_exists(Files *files, const char *path, uint32_t revision);
// The pinned version of an exact path, or NULL. Valid until the next version is added.
const FileVersion *files_find(const Files *files, const char *path, uint32_t revision);
// The id of that version's blob, or 0 if there is none.
uint32_t files_find_id(const Files *files, const char *path, uint32_t revision);
const Blob *files_blob(const Files *files, uint32_t id);

// Takes the next warning about a file that was found, though its name was written in the wrong
// case.
bool files_take_warning(Files *files, Failure *warning);

// The newest revision; 0 at first.
uint32_t files_revision(const Files *files);
// Makes a revision in which `path` has these contents. The disk is not touched.
bool files_edit(Files *files, const char *path, const char *data, size_t size, Failure *failure);

// The newest revision, but with the edit that files_try was last given. It is for asking "what if",
// and must never reach a journal.
#define FILES_TRIAL_REVISION UINT32_MAX
// Makes no version, and ends the blob of the last trial. A NULL `path`, or one that has not been
// read, is no edit.
void files_try(Files *files, const char *path, const char *data, size_t size);

// The versions in the order they were added, for a recording to write and to put back. Adding
// copies the text, ignores `blob->id`, and fails past the limits or out of a path's revision order.
size_t files_version_count(const Files *files);
const FileVersion *files_version_at(const Files *files, size_t index);
bool files_add_version(Files *files, const FileVersion *version, Failure *failure);
