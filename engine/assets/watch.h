// Notices when the files that a run has read, or failed to read, change on disk.
//
// It polls by path, so it needs no change events and follows a file that is replaced by a rename.
// Only contents count as a change; a file's status is just a hint to look sooner. Changes become
// one revision once they have all stopped, so that files saved together load together.
#pragma once

#include "assets/files.h"

typedef struct Watch Watch;

typedef enum WatchResult {
    WATCH_QUIET,
    WATCH_SETTLING, // a change has been seen: polling again in a few milliseconds will take it
    WATCH_CHANGED,  // files_revision is new
    WATCH_FAILED,   // a change could not be kept, and the failure says why
} WatchResult;

Watch *watch_create(Files *files);
void watch_destroy(Watch *watch);

// Call once a frame. `now` is in seconds.
WatchResult watch_poll(Watch *watch, double now, Failure *failure);
// Takes every change at once, for a caller that knows all writing to be over.
WatchResult watch_flush(Watch *watch, double now, Failure *failure);
