#include "timeline/history/keyframes.h"

#include <assert.h>
#include <lz4.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10, // packed and allocated alone, so that no step touches much memory
    SLICES_WANTED = 24,    // so that a snapshot is packed before the next is due
    SLICE_CHUNKS_LEAST = 3,
    SLICE_CHUNKS_MOST = 8,
    KEYFRAMES_PER_ANCHOR = 16,
    RECENT_TICKS = 600,
};

// No keyframe is taken until the last is packed, and slow ticks need them sooner.
#define TICK_SECONDS_A_CHUNK 0.0006

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Sixteen bytes at a time. A snapshot's size is a multiple of that.
static void xor_into(char *restrict target, const char *restrict source, size_t size) {
    typedef uint64_t Words __attribute__((vector_size(16), aligned(8), may_alias));
    for (size_t i = 0; i < size; i += sizeof(Words))
        *(Words *)(target + i) ^= *(const Words *)(source + i);
}

static void pack_chunk(Keyframes *keyframes, bool copies_anchor) {
    Keyframe *keyframe = &keyframes->packing;
    Buffer *anchor = &keyframes->anchor;
    size_t offset = keyframe->size;
    size_t size = smaller(CHUNK_SIZE, keyframes->newest.size - offset);
    const char *source = keyframes->newest.data + offset;

    // An anchor is copied as it is packed, for later keyframes to be XORed with.
    _Alignas(16) char difference[CHUNK_SIZE];
    if (keyframe->is_anchor && copies_anchor && anchor->size == offset) {
        buffer_append(anchor, source, size);
    } else if (!keyframe->is_anchor && offset < anchor->size) {
        memcpy(difference, source, size);
        xor_into(difference, anchor->data + offset, smaller(size, anchor->size - offset));
        source = difference;
    }

    char packed[LZ4_COMPRESSBOUND(CHUNK_SIZE)];
    PackedChunk chunk = {.size = LZ4_compress_default(source, packed, (int)size, sizeof packed)};
    chunk.data = memory_resize(NULL, (size_t)chunk.size);
    memcpy(chunk.data, packed, (size_t)chunk.size);

    *ARRAY_PUSH(keyframe->chunks) = chunk;
    keyframe->packed_size += (size_t)chunk.size + sizeof chunk;
    keyframe->size += size;
}

// Returns the size of the chunk.
static size_t unpack_chunk(const Keyframe *keyframe, size_t offset, char out[CHUNK_SIZE]) {
    PackedChunk chunk = keyframe->chunks.items[offset / CHUNK_SIZE];
    int size = LZ4_decompress_safe(chunk.data, out, chunk.size, CHUNK_SIZE);
    assert(size > 0);
    return (size_t)size;
}

static void keyframe_free(Keyframe *keyframe) {
    for (size_t i = 0; i < keyframe->chunks.count; i++) free(keyframe->chunks.items[i].data);
    free(keyframe->chunks.items);
    *keyframe = (Keyframe){0};
}

// Gives back memory that a larger game left behind.
static void release_if_oversized(Buffer *buffer) {
    if (buffer->capacity > 4 * buffer->size + (4 << 20)) buffer_free(buffer);
}

static size_t anchor_of(const Keyframes *keyframes, size_t index) {
    while (!keyframes->packed.items[index].is_anchor) index--;
    return index;
}

static void stop_packing(Keyframes *keyframes) {
    if (keyframes->packing.is_anchor) buffer_clear(&keyframes->anchor);
    keyframes->is_packing = false;
    keyframe_free(&keyframes->packing);
}

// An anchor that is being packed takes the place of the last one already.
static void forget_anchor(Keyframes *keyframes) {
    if (keyframes->packing.is_anchor) return;
    stop_packing(keyframes);
    release_if_oversized(&keyframes->anchor);
    buffer_clear(&keyframes->anchor);
}

static void finish_packing(Keyframes *keyframes) {
    Keyframe keyframe = keyframes->packing;
    *ARRAY_PUSH(keyframes->packed) = keyframe;
    keyframes->packed_size += keyframe.packed_size;
    keyframes->packing = (Keyframe){0};
    keyframes->is_packing = false;

    // The next keyframe is to be an anchor if the present one is of no more use.
    size_t index = keyframes->packed.count - 1;
    size_t anchor = anchor_of(keyframes, index);
    bool lacks_copy = keyframe.is_anchor && keyframes->anchor.size != keyframe.size;
    bool is_group_full = index - anchor + 1 >= KEYFRAMES_PER_ANCHOR;
    bool has_drifted = keyframe.packed_size > keyframes->packed.items[anchor].packed_size;
    if (lacks_copy || is_group_full || has_drifted) forget_anchor(keyframes);
}

static void drop_range(Keyframes *keyframes, size_t first, size_t end) {
    if (first == end) return;
    Keyframe *items = keyframes->packed.items;
    size_t last_anchor = anchor_of(keyframes, keyframes->packed.count - 1);
    if (last_anchor >= first && last_anchor < end) forget_anchor(keyframes);

    for (size_t i = first; i < end; i++) {
        keyframes->packed_size -= items[i].packed_size;
        keyframe_free(&items[i]);
    }

    memmove(&items[first], &items[end], (keyframes->packed.count - end) * sizeof *items);
    keyframes->packed.count -= end - first;
}

// The one whose loss leaves the smallest gap, for its age. The first and last go only at the end.
static size_t least_useful(const Keyframes *keyframes) {
    const Keyframe *items = keyframes->packed.items;
    size_t last = keyframes->packed.count - 1;
    size_t best = last;
    double best_cost = INFINITY;

    // With few keyframes the last seconds come first. With many, all of history can be quick.
    double recent = RECENT_TICKS + (double)last * (double)last / 25;
    for (size_t i = 1; i < last; i++) {
        // An anchor stays while others depend on it.
        if (items[i].is_anchor && !items[i + 1].is_anchor) continue;

        double gap = (double)(items[i + 1].position.tick - items[i - 1].position.tick);
        double age = (double)(items[last].position.tick - items[i].position.tick);
        double cost = gap / sqrt(age + recent);
        if (cost < best_cost) {
            best_cost = cost;
            best = i;
        }
    }
    return best;
}

static void pack_slice(Keyframes *keyframes, size_t budget, double tick_seconds) {
    size_t size = keyframes->newest.size;
    size_t chunks = size / CHUNK_SIZE / SLICES_WANTED + 1;
    size_t earned = (size_t)(tick_seconds / TICK_SECONDS_A_CHUNK);
    if (chunks < earned) chunks = earned;
    if (chunks < SLICE_CHUNKS_LEAST) chunks = SLICE_CHUNKS_LEAST;
    if (chunks > SLICE_CHUNKS_MOST) chunks = SLICE_CHUNKS_MOST;

    bool can_afford_anchor = size <= budget / 6;
    for (size_t i = 0; i < chunks && keyframes->packing.size < size; i++)
        pack_chunk(keyframes, can_afford_anchor);

    if (keyframes->packing.size == size) finish_packing(keyframes);
}

void keyframes_work(Keyframes *keyframes, size_t budget, double tick_seconds) {
    // Packing holds the snapshot twice, if it does not compress.
    if (keyframes->is_packing && keyframes->newest.size > budget / 2) stop_packing(keyframes);
    if (keyframes->is_packing) pack_slice(keyframes, budget, tick_seconds);
    keyframes_trim(keyframes, budget);
}

void keyframes_trim(Keyframes *keyframes, size_t budget) {
    while (keyframes->packed.count > 0 && keyframes_memory(keyframes) > budget) {
        size_t index = least_useful(keyframes);
        drop_range(keyframes, index, index + 1);
    }

    if (keyframes_memory(keyframes) <= budget) return;
    stop_packing(keyframes);
    buffer_free(&keyframes->anchor);
}

Buffer *keyframes_add(Keyframes *keyframes, Position position) {
    keyframes_drop_from(keyframes, position.tick);
    stop_packing(keyframes);
    release_if_oversized(&keyframes->newest);

    keyframes->newest_position = position;
    keyframes->is_packing = true;
    keyframes->packing = (Keyframe){.position = position, .is_anchor = keyframes->anchor.size == 0};
    return &keyframes->newest;
}

// How many of the packed keyframes are before a tick.
static size_t count_before(const Keyframes *keyframes, uint64_t tick) {
    return ARRAY_LOWER_BOUND(keyframes->packed, position.tick, tick);
}

bool keyframes_find(const Keyframes *keyframes, uint64_t tick, Position *position) {
    if (keyframes->newest.size > 0 && keyframes->newest_position.tick <= tick) {
        *position = keyframes->newest_position;
        return true;
    }
    size_t count = count_before(keyframes, tick + 1);
    if (count > 0) *position = keyframes->packed.items[count - 1].position;
    return count > 0;
}

bool keyframes_oldest(const Keyframes *keyframes, Position *position) {
    bool has_packed = keyframes->packed.count > 0;
    *position = has_packed ? keyframes->packed.items[0].position : keyframes->newest_position;
    return has_packed || keyframes->newest.size > 0;
}

const Buffer *keyframes_read(const Keyframes *keyframes, uint64_t tick, Buffer *scratch) {
    if (keyframes->newest.size > 0 && keyframes->newest_position.tick == tick)
        return &keyframes->newest;

    size_t index = count_before(keyframes, tick);
    assert(index < keyframes->packed.count);
    const Keyframe *keyframe = &keyframes->packed.items[index];
    const Keyframe *anchor = &keyframes->packed.items[anchor_of(keyframes, index)];

    // The last chunk is unpacked into the room of a whole one.
    buffer_resize(scratch, keyframe->size + CHUNK_SIZE);
    for (size_t offset = 0; offset < keyframe->size; offset += CHUNK_SIZE) {
        size_t size = unpack_chunk(keyframe, offset, scratch->data + offset);
        if (keyframe == anchor || offset >= anchor->size) continue;

        _Alignas(16) char base[CHUNK_SIZE];
        size_t base_size = unpack_chunk(anchor, offset, base);
        xor_into(scratch->data + offset, base, smaller(size, base_size));
    }

    buffer_resize(scratch, keyframe->size);
    return scratch;
}

void keyframes_drop_from(Keyframes *keyframes, uint64_t tick) {
    drop_range(keyframes, count_before(keyframes, tick), keyframes->packed.count);
    if (keyframes->newest_position.tick < tick) return;
    stop_packing(keyframes);
    buffer_clear(&keyframes->newest);
}

void keyframes_drop_before(Keyframes *keyframes, uint64_t tick) {
    size_t count = keyframes->packed.count;
    size_t end = count_before(keyframes, tick);
    while (end < count && !keyframes->packed.items[end].is_anchor) end++;

    // With no unpacked snapshot to fall back on, the last anchor and those after it stay.
    if (end == count && end > 0 && keyframes->newest.size == 0) end = anchor_of(keyframes, end - 1);
    drop_range(keyframes, 0, end);
}

size_t keyframes_memory(const Keyframes *keyframes) {
    return keyframes->packed_size + keyframes->packed.count * sizeof(Keyframe) +
           keyframes->newest.size + keyframes->packing.packed_size + keyframes->anchor.size;
}

size_t keyframes_count(const Keyframes *keyframes) {
    size_t count = keyframes->packed.count;
    bool is_newest_packed = count > 0 && keyframes->packed.items[count - 1].position.tick ==
                                             keyframes->newest_position.tick;
    return count + (keyframes->newest.size > 0 && !is_newest_packed);
}

void keyframes_free(Keyframes *keyframes) {
    drop_range(keyframes, 0, keyframes->packed.count);
    free(keyframes->packed.items);
    buffer_free(&keyframes->newest);
    keyframe_free(&keyframes->packing);
    buffer_free(&keyframes->anchor);
    *keyframes = (Keyframes){0};
}
