// Reads a recording, trusting none of it. No code is run.
#pragma once

#include "sim/sim.h"
#include "timeline/journal/journal.h"

// Zero is empty.
typedef struct RecordedRun {
    SimOptions options; // its files and text belong to the run
    Buffer engine_version, name, main;
    ARRAY(char *) arguments;
    Journal journal;
    bool is_cut_short;
} RecordedRun;

// A failure reads well after the file's name: "is not an Orrery recording". Free the run either
// way.
bool recording_reader_read(const void *data, size_t size, RecordedRun *run, Failure *failure);
void recording_reader_free(RecordedRun *run);
