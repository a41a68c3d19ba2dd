// A stack allocator. It chains chunks while a step needs more, and a reset replaces them with one.
#include "physics/core/scratch.h"

#include "base/poison.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 64 * 1024, GUARD = POISONING ? ALIGNMENT : 0 };

// Serves the bytes from `start` to `start + size` of the count in Scratch.used.
struct ScratchChunk {
    ScratchChunk *previous;
    size_t start, size;
    char *data;
};

static size_t round_up(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void add_chunk(Scratch *scratch, size_t size) {
    ScratchChunk *chunk = memory_resize(NULL, sizeof *chunk + ALIGNMENT + size);
    char *data = (char *)(chunk + 1);
    data += ALIGNMENT - (uintptr_t)data % ALIGNMENT;
    POISON(data, size);

    *chunk = (ScratchChunk){
        .previous = scratch->chunk, .start = scratch->used, .size = size, .data = data};
    scratch->chunk = chunk;
}

static void drop_chunk(Scratch *scratch) {
    ScratchChunk *chunk = scratch->chunk;
    scratch->chunk = chunk->previous;
    free(chunk);
}

void *scratch_take(Scratch *scratch, size_t size) {
    size_t padded = round_up(size) + GUARD;
    if (!scratch->chunk || scratch->used + padded > scratch->chunk->start + scratch->chunk->size)
        add_chunk(scratch, padded > SMALLEST_CHUNK ? padded : SMALLEST_CHUNK);

    char *block = scratch->chunk->data + (scratch->used - scratch->chunk->start);
    scratch->used += padded;
    if (scratch->used > scratch->peak) scratch->peak = scratch->used;
    UNPOISON(block, size);
    return block;
}

void *scratch_take_zeroed(Scratch *scratch, size_t size) {
    return memset(scratch_take(scratch, size), 0, size);
}

void scratch_rewind(Scratch *scratch, size_t mark) {
    while (scratch->chunk && scratch->chunk->start > mark) drop_chunk(scratch);
    scratch->used = mark;

    ScratchChunk *chunk = scratch->chunk;
    if (chunk) POISON(chunk->data + (mark - chunk->start), chunk->start + chunk->size - mark);
}

void scratch_reset(Scratch *scratch) {
    size_t needed = scratch->peak + SMALLEST_CHUNK;
    scratch_rewind(scratch, 0);

    // Keep the first chunk, unless it was too small or is far too large.
    size_t kept = scratch->chunk ? scratch->chunk->size : 0;
    if (kept < scratch->peak || kept / 8 > needed) {
        scratch_free(scratch);
        add_chunk(scratch, round_up(needed + needed / 4));
    }
    scratch->peak = 0;
}

void scratch_free(Scratch *scratch) {
    while (scratch->chunk) drop_chunk(scratch);
    *scratch = (Scratch){0};
}

void *scratch_grow(Scratch *scratch, void *items, size_t *capacity, size_t wanted,
                   size_t item_size) {
    size_t grown = *capacity * 2 + 16;
    if (grown < wanted) grown = wanted;

    void *moved = scratch_take(scratch, grown * item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}
