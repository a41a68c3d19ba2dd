// Writes a journal as a recording, all at once or following it as it grows.
#pragma once

#include "sim/sim.h"
#include "timeline/journal.h"

typedef struct Recorder Recorder;

// The journal has forgotten nothing. `options` and their files are borrowed.
bool recorder_encode(const SimOptions *options, const Journal *journal, Buffer *contents,
                     Failure *failure);

Recorder *recorder_create(const char *path, const SimOptions *options, Failure *failure);
// Without marking the file as finished.
void recorder_destroy(Recorder *recorder);
// Writes what the journal and the files have gained, before the journal may forget it.
bool recorder_update(Recorder *recorder, const Journal *journal, Failure *failure);
bool recorder_finish(Recorder *recorder, const Journal *journal, Failure *failure);

// The journal, which had all been written, has been cut; has been emptied.
void recorder_cut(Recorder *recorder, const Journal *journal);
void recorder_restart(Recorder *recorder);
