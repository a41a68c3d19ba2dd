// Going back: to a snapshot of the heap, or to a checkpoint, which takes the output back too.
#pragma once

#include "sim/sim.h"

// A snapshot with the extent of the output, for work that may have to leave no trace.
typedef struct Checkpoint {
    Buffer heap;
    size_t printed, notes, saves;
    bool quit;
} Checkpoint;

void checkpoint_take(Sim *sim, Checkpoint *checkpoint);
void checkpoint_return(Sim *sim, const Checkpoint *checkpoint);
// Drops what was output after the checkpoint.
void checkpoint_drop_output(Sim *sim, const Checkpoint *checkpoint);

// Puts a snapshot back in the heap.
void checkpoint_restore_heap(Sim *sim, const void *snapshot, size_t size);
