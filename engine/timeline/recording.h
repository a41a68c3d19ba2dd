// A run as a file that needs no other: seed, arguments, every version of every file read, events,
// and hashes to check a replay by. docs/formats.md has the layout.
#pragma once

#include "timeline/timeline.h"

#define RECORDING_SIZE_LIMIT ((size_t)1536 << 20)
enum {
    RECORDING_EVENT_LIMIT = 10 * 1000 * 1000,
    RECORDING_ARGUMENT_LIMIT = 4096,
};

// Writes the run so far to `path` and adds to it after every tick, rewinds included, until the
// timeline is destroyed: a process that is killed leaves a file that plays. With HISTORY_NONE, call
// it before the first tick. A later write that fails ends the stream, with a note.
bool recording_stream(Timeline *timeline, const char *path, Failure *failure);
// Finishes the stream early. False if any of it could not be written.
bool recording_finish(Timeline *timeline, Failure *failure);

// The whole of history, wherever in it the game is now. These fail once its start is forgotten.
bool recording_save(Timeline *timeline, const char *path, Failure *failure);
bool recording_save_to_memory(Timeline *timeline, Buffer *contents, Failure *failure);

// Whether the file begins as a recording does.
bool recording_is_at(const char *path);

// A timeline at tick 0 that is playing the recording, and ends paused, or stopped on the error that
// the run ended with. It owns its files and never writes save data. Of options->sim only threads
// and the limits count, and a limit of zero means the recorded one. HISTORY_NONE is taken as
// HISTORY_JOURNAL.
//
// A damaged file fails. One that is cut short, or from another version of the engine, plays with a
// warning note.
Timeline *recording_open(const char *path, const TimelineOptions *options, Failure *failure);
Timeline *recording_open_memory(const void *data, size_t size, const TimelineOptions *options,
                                Failure *failure);
// Makes a replay the user's own run, which goes on with the files in `folder`. Its status is no
// longer that of a replay.
void recording_adopt(Timeline *timeline, const char *folder);
