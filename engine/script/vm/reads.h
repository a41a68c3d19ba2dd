// The state of a reading: see script/reads.h.
#pragma once

#include "script/reads.h"

typedef struct Reads {
    const ReadsHost *host;
    Stamp age;       // of the newest stamp so far. At 0 there is nothing more to learn
    size_t work;     // entries and instructions looked at
    bool is_calling; // the instruction in progress is a call
} Reads;
