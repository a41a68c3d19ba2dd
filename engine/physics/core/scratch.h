// Memory that lasts for a step, or a part of one. Zero is an empty Scratch.
//
// Running out of process memory is fatal, so callers bound what they take by the size of the world.
#pragma once

#include "base/buffer.h"

typedef struct ScratchChunk ScratchChunk;

typedef struct Scratch {
    ScratchChunk *chunk;
    size_t used, peak; // in bytes, since the last reset
} Scratch;

// Uninitialised, and aligned to a cache line.
void *scratch_take(Scratch *scratch, size_t size);
void *scratch_take_zeroed(Scratch *scratch, size_t size);
// Frees what was taken since `scratch->used` was `mark`.
void scratch_rewind(Scratch *scratch, size_t mark);
// Frees everything, and keeps about as much memory as was needed for the next round.
void scratch_reset(Scratch *scratch);
void scratch_free(Scratch *scratch);

#define SCRATCH_ARRAY(scratch, Type, count) ((Type *)scratch_take(scratch, sizeof(Type) * (count)))
#define SCRATCH_ZEROED(scratch, Type, count)                                                       \
    ((Type *)scratch_take_zeroed(scratch, sizeof(Type) * (count)))

// ARRAY_RESERVE and ARRAY_PUSH, for an ARRAY that lives in a Scratch.
#define SCRATCH_RESERVE(scratch, array, wanted)                                                    \
    ((wanted) > (array).capacity                                                                   \
         ? (void)((array).items = scratch_grow(scratch, (array).items, &(array).capacity,          \
                                               (wanted), sizeof *(array).items))                   \
         : (void)0)
#define SCRATCH_PUSH(scratch, array)                                                               \
    (SCRATCH_RESERVE(scratch, array, (array).count + 1), &(array).items[(array).count++])

void *scratch_grow(Scratch *scratch, void *items, size_t *capacity, size_t wanted,
                   size_t item_size);
