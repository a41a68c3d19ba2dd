// Writes a journal as a recording, all at once or following it as it grows.
#pragma once

#include "sim/sim.h"
#include "timeline/journal/journal.h"

typedef struct RecordingWriter RecordingWriter;

// The journal has forgotten nothing. `options` and their files are borrowed.
bool recording_writer_encode(const SimOptions *options, const Journal *journal, Buffer *contents,
                             Failure *failure);

RecordingWriter *recording_writer_create(const char *path, const SimOptions *options,
                                         Failure *failure);
// Without marking the file as finished.
void recording_writer_destroy(RecordingWriter *writer);
// Writes what the journal and the files have gained, before the journal may forget it.
bool recording_writer_update(RecordingWriter *writer, const Journal *journal, Failure *failure);
bool recording_writer_finish(RecordingWriter *writer, const Journal *journal, Failure *failure);

// Call after cutting a journal that had all been written.
void recording_writer_cut(RecordingWriter *writer, const Journal *journal);
// Call after emptying the journal.
void recording_writer_restart(RecordingWriter *writer);
