// Going back: to a snapshot of the heap, or to a checkpoint, which takes the output back too.
#pragma once

#include "sim/sim.h"

// A snapshot with the extent of the output, for work that may have to leave no trace.
typedef struct Checkpoint {
    Buffer heap;
    const Buffer *base; // if `heap` is a delta, the snapshot that it is from; else NULL
    size_t printed, notes, saves;
    bool quit;
} Checkpoint;

// There are two: sim->before_change, and sim->before_trial, which may be taken within it. Neither
// lasts beyond one call of the sim.
void checkpoint_take(Sim *sim, Checkpoint *checkpoint);
void checkpoint_return(Sim *sim, const Checkpoint *checkpoint);
// The same, but it leaves the output as it is.
void checkpoint_return_game(Sim *sim, const Checkpoint *checkpoint);
// Drops what was output after the checkpoint.
void checkpoint_drop_output(Sim *sim, const Checkpoint *checkpoint);

// Before a large heap is copied, frees the copies that earlier checkpoints have left.
void checkpoint_make_room(Sim *sim);

// Puts a snapshot back in the heap.
void checkpoint_restore_heap(Sim *sim, const void *snapshot, size_t size);
