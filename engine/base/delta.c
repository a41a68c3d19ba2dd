// It goes by 8-byte words, since a garbage collector changes one byte of every object. A delta is:
//   the size of the data
//   the data past the last whole block that the base has too
//   for each block that differs: its offset, a mask of the words that differ, and those words
#include "base/delta.h"

#include <string.h>

typedef uint64_t __attribute__((may_alias)) Word;

enum { BLOCK_WORDS = 64, BLOCK_SIZE = BLOCK_WORDS * sizeof(Word) };
enum { OFFSET, MASK, RECORD_HEADER };

static size_t shared_size(const Buffer *base, size_t size) {
    size_t smaller = base->size < size ? base->size : size;
    return smaller - smaller % BLOCK_SIZE;
}

static void append_block(Buffer *delta, size_t offset, const Word *before, const Word *after) {
    Word record[RECORD_HEADER + BLOCK_WORDS];
    size_t count = RECORD_HEADER;
    record[OFFSET] = offset;
    record[MASK] = 0;

    for (int i = 0; i < BLOCK_WORDS; i++) {
        if (before[i] == after[i]) continue;
        record[MASK] |= UINT64_C(1) << i;
        record[count++] = after[i];
    }
    buffer_append(delta, record, count * sizeof(Word));
}

bool delta_make(const Buffer *base, const void *data, size_t size, size_t most, Buffer *delta) {
    size_t shared = shared_size(base, size);
    if (size - shared > most) return false;

    buffer_clear(delta);
    buffer_append(delta, &(Word){size}, sizeof(Word));
    buffer_append(delta, (const char *)data + shared, size - shared);

    for (size_t offset = 0; offset < shared && delta->size <= most; offset += BLOCK_SIZE) {
        const void *before = base->data + offset;
        const void *after = (const char *)data + offset;
        if (memcmp(before, after, BLOCK_SIZE) != 0) append_block(delta, offset, before, after);
    }
    return delta->size <= most;
}

size_t delta_data_size(const Buffer *delta) {
    return (size_t) * (const Word *)(const void *)delta->data;
}

void delta_apply(const Buffer *base, const Buffer *delta, void *data) {
    size_t size = delta_data_size(delta);
    size_t shared = shared_size(base, size);
    const char *tail = delta->data + sizeof(Word);
    if (shared > 0) memcpy(data, base->data, shared);
    memcpy((char *)data + shared, tail, size - shared);

    const Word *next = (const void *)(tail + size - shared);
    const Word *end = (const void *)(delta->data + delta->size);
    while (next < end) {
        Word *block = (Word *)data + next[OFFSET] / sizeof(Word);
        uint64_t mask = next[MASK];
        for (next += RECORD_HEADER; mask; mask &= mask - 1) block[__builtin_ctzll(mask)] = *next++;
    }
}
