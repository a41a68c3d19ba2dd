// The recorded input that lies beyond the journal's end, left there by resuming from the past.
#pragma once

#include "timeline/journal/journal.h"

// Zero is empty.
typedef struct FutureInput {
    Entries reversed; // a stack: the earliest entry is the last
    uint64_t end;     // the last tick that it covers
} FutureInput;

// The last tick that has recorded input, here or in the journal. A tick that failed counts.
uint64_t future_input_end(const FutureInput *future, const Journal *journal);
// Copies what the player did, from an entry of the journal on, ahead of what is here already.
void future_input_fill(FutureInput *future, const Journal *journal, uint64_t first_entry);
// The earliest entry, if it belongs to this tick, or else NULL.
const JournalEntry *future_input_peek(const FutureInput *future, uint64_t tick);
void future_input_pop(FutureInput *future);
void future_input_clear(FutureInput *future);
