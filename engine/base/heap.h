// One reserved address range whose allocator keeps its bookkeeping inside it, so that a copy of
// the range is a complete snapshot of everything allocated there.
//
// A snapshot holds pointers, so it can be restored only into the heap that it came from, and is
// never written to disk. Blocks are 16-byte aligned, and the caller remembers their sizes.
#pragma once

#include "base/buffer.h"

typedef struct Heap Heap;

// NULL if the address range cannot be reserved. Pages are committed as they are used.
Heap *heap_create(size_t limit);
void heap_destroy(Heap *heap);

// Frees every block at once and clears the root.
void heap_reset(Heap *heap);

// These return NULL when the limit would be passed, and then leave `block` as it was. `size` is
// above zero. heap_resize accepts a NULL block, and heap_free ignores one.
void *heap_alloc(Heap *heap, size_t size);
void *heap_alloc_zeroed(Heap *heap, size_t size);
void *heap_resize(Heap *heap, void *block, size_t old_size, size_t new_size);
void heap_free(Heap *heap, void *block, size_t size);

// One pointer that is saved and restored with the heap: the way in to what it holds.
void **heap_root(Heap *heap);

// The range is twice the limit. Its second half is a reserve, for work that must succeed in a full
// heap. Once the reserve is closed again, the heap takes more only while it is under its limit.
void heap_open_reserve(Heap *heap, bool is_open);

size_t heap_limit(const Heap *heap);
// Bytes in live blocks.
size_t heap_used(const Heap *heap);

// Replaces the contents of `snapshot`, reusing its memory. Its size is a multiple of 16.
void heap_save(Heap *heap, Buffer *snapshot);
void heap_restore(Heap *heap, const void *snapshot, size_t size);
size_t heap_snapshot_size(const Heap *heap);
// A snapshot as its differences from another, which must not change until it has been restored.
// Saving fails if that would take more than half the room of a whole one.
bool heap_save_delta(Heap *heap, const Buffer *base, Buffer *delta);
void heap_restore_delta(Heap *heap, const Buffer *base, const Buffer *delta);

// For tests: after `successes` more allocations, the next `failures` fail. Not part of a snapshot.
void heap_inject_failures(Heap *heap, uint64_t successes, uint64_t failures);
