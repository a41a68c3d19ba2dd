// Large blocks come from segregated free lists with boundary tags (TLSF, by Masmano and others).
// Small ones come from slabs: aligned large blocks cut into equal cells, given back when empty.
#include "base/heap.h"

#include "base/delta.h"
#include "base/os/pages.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer all that is not a live block is poisoned, so the allocator's own
// functions are left uninstrumented.
#include "base/poison.h"

enum {
    ALIGNMENT = 16,
    SLAB_SIZE = 8192,
    SMALL_LIMIT = 512,
    SMALL_CLASSES = SMALL_LIMIT / ALIGNMENT + 1,
    BINS_PER_DOUBLING = 8,
    BIN_COUNT = 64 * BINS_PER_DOUBLING,
    BLOCK_HEADER = 16,
    SMALLEST_BLOCK = 32,
    DISCARD_LIMIT = 1 << 20,
};

typedef struct HeapBlock {
    uint64_t previous_size; // 0 for the first block
    uint64_t size : 62;     // with this header
    uint64_t is_free : 1;
    uint64_t is_slab : 1;
    // Only while it is free. Otherwise the payload starts here.
    struct HeapBlock *next_free, *previous_free;
} HeapBlock;

typedef struct SlabCell {
    struct SlabCell *next;
} SlabCell;

typedef struct Slab {
    alignas(ALIGNMENT) struct Slab *next; // the slabs of this size that have a free cell
    struct Slab *previous;
    SlabCell *free_cells;
    uint32_t live_cells;
    uint32_t cell_size;
} Slab;

// At the start of the range. Two free blocks never touch, and the last block is never free.
typedef struct AllocatorHeader {
    alignas(ALIGNMENT) void *root;
    size_t extent; // from the start of the range to the end of the last block
    size_t last_block_size;
    size_t used;
    Slab *slabs[SMALL_CLASSES];
    uint64_t filled_bins[BIN_COUNT / 64]; // a bit for each bin that has a block
    HeapBlock *bins[BIN_COUNT];
} AllocatorHeader;

struct Heap {
    size_t committed; // it never shrinks, so every snapshot fits
    AllocatorHeader *header;
    size_t limit;
    size_t ceiling; // the limit, or the size of the range while the reserve is open
    size_t highest_extent;
    uint64_t successes_left, failures_left;
};

// `unit` is a power of two.
static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

static char *heap_end(const Heap *heap) {
    return (char *)heap->header + heap->header->extent;
}

static HeapBlock *block_at(void *from, ptrdiff_t offset) {
    return (HeapBlock *)((char *)from + offset);
}

// The highest set bit picks the doubling, and the three bits below it one of that doubling's bins.
static size_t bin_of(uint64_t size) {
    int doubling = 63 - __builtin_clzll(size);
    size_t step = (size >> (doubling - 3)) % BINS_PER_DOUBLING;
    return (size_t)doubling * BINS_PER_DOUBLING + step;
}

UNCHECKED static void bin_insert(AllocatorHeader *header, HeapBlock *block) {
    size_t bin = bin_of(block->size);
    block->is_free = 1;
    block->is_slab = 0;

    block->previous_free = NULL;
    block->next_free = header->bins[bin];
    if (block->next_free) block->next_free->previous_free = block;
    header->bins[bin] = block;
    header->filled_bins[bin / 64] |= UINT64_C(1) << (bin % 64);
}

UNCHECKED static void bin_remove(AllocatorHeader *header, HeapBlock *block) {
    size_t bin = bin_of(block->size);
    block->is_free = 0;

    if (block->next_free) block->next_free->previous_free = block->previous_free;
    if (block->previous_free)
        block->previous_free->next_free = block->next_free;
    else
        header->bins[bin] = block->next_free;

    if (!header->bins[bin]) header->filled_bins[bin / 64] &= ~(UINT64_C(1) << (bin % 64));
}

// A free block of at least `size`, taken off its list.
UNCHECKED static HeapBlock *bin_take(AllocatorHeader *header, size_t size) {
    size_t bin = bin_of(size);
    HeapBlock *block = header->bins[bin];
    if (!block || block->size < size) {
        // Any block of a higher bin is large enough. Each turn looks at the rest of one word of
        // the bitmap, and (bin | 63) + 1 is the first bin of the next.
        block = NULL;
        for (bin++; !block && bin < BIN_COUNT; bin = (bin | 63) + 1) {
            uint64_t filled = header->filled_bins[bin / 64] >> (bin % 64);
            if (filled) block = header->bins[bin + (size_t)__builtin_ctzll(filled)];
        }
    }

    if (block) bin_remove(header, block);
    return block;
}

// Also updates the boundary tag, which the next block holds.
UNCHECKED static void block_set_size(Heap *heap, HeapBlock *block, size_t size) {
    block->size = size;
    HeapBlock *next = block_at(block, (ptrdiff_t)size);
    if ((char *)next == heap_end(heap))
        heap->header->last_block_size = size;
    else
        next->previous_size = size;
}

// Frees a block, and coalesces it with its free neighbours.
UNCHECKED static void block_release(Heap *heap, HeapBlock *block) {
    AllocatorHeader *header = heap->header;
    size_t size = block->size;
    HeapBlock *next = block_at(block, (ptrdiff_t)size);
    HeapBlock *previous = block_at(block, -(ptrdiff_t)block->previous_size);

    if (previous != block && previous->is_free) {
        bin_remove(header, previous);
        size += previous->size;
        block = previous;
    }

    // The last block is never free: the heap shrinks instead.
    if ((char *)next == heap_end(heap)) {
        header->extent -= size;
        header->last_block_size = block->previous_size;
        return;
    }

    if (next->is_free) {
        bin_remove(header, next);
        size += next->size;
    }
    block_set_size(heap, block, size);
    bin_insert(header, block);
}

// Cuts a block in use in two, and returns the second part.
UNCHECKED static HeapBlock *block_split(Heap *heap, HeapBlock *block, size_t size) {
    HeapBlock *rest = block_at(block, (ptrdiff_t)size);
    rest->is_free = rest->is_slab = 0;
    block_set_size(heap, rest, block->size - size);
    block_set_size(heap, block, size);
    return rest;
}

UNCHECKED static void block_trim(Heap *heap, HeapBlock *block, size_t size) {
    if (block->size >= size + SMALLEST_BLOCK) block_release(heap, block_split(heap, block, size));
}

static size_t range_size(size_t limit) {
    return 2 * limit;
}

// Makes the first `size` bytes of the range usable, a large step at a time.
static bool commit(Heap *heap, size_t size) {
    enum { STEP = 1 << 20 };
    if (size <= heap->committed) return true;

    size_t end = size + STEP < range_size(heap->limit) ? size + STEP : range_size(heap->limit);
    if (!pages_commit((char *)heap->header + heap->committed, end - heap->committed)) return false;
    heap->committed = end;
    return true;
}

static bool extend(Heap *heap, size_t size) {
    AllocatorHeader *header = heap->header;
    if (header->extent + size > heap->ceiling || !commit(heap, header->extent + size)) return false;

    POISON(heap_end(heap), size);
    header->extent += size;
    if (header->extent > heap->highest_extent) heap->highest_extent = header->extent;
    return true;
}

// What was taken from the reserve and then freed is in the free lists, but must not be used up.
static bool has_room(const Heap *heap, size_t size) {
    return heap->header->used + size <= heap->ceiling;
}

UNCHECKED static HeapBlock *block_acquire(Heap *heap, size_t size) {
    HeapBlock *block = bin_take(heap->header, size);
    if (block) return block;

    block = (HeapBlock *)heap_end(heap);
    if (!extend(heap, size)) return NULL;
    block->previous_size = heap->header->last_block_size;
    block->is_free = block->is_slab = 0;
    block_set_size(heap, block, size);
    return block;
}

// The distance to the next slab boundary that leaves either no gap, or room for a free block.
static size_t gap_before_slab(const HeapBlock *block) {
    size_t gap = round_up((uintptr_t)block, SLAB_SIZE) - (uintptr_t)block;
    return gap > 0 && gap < SMALLEST_BLOCK ? gap + SLAB_SIZE : gap;
}

UNCHECKED static HeapBlock *block_acquire_aligned(Heap *heap) {
    // A lone slab that was given back fits exactly, though it has no room to spare for aligning.
    HeapBlock *block = heap->header->bins[bin_of(SLAB_SIZE)];
    if (block && gap_before_slab(block) == 0)
        bin_remove(heap->header, block);
    else
        block = block_acquire(heap, 2 * SLAB_SIZE + SMALLEST_BLOCK);
    if (!block) return NULL;

    size_t gap = gap_before_slab(block);
    if (gap > 0) {
        HeapBlock *aligned = block_split(heap, block, gap);
        block_release(heap, block);
        block = aligned;
    }

    block_trim(heap, block, SLAB_SIZE);
    return block;
}

UNCHECKED static void slab_link(AllocatorHeader *header, Slab *slab) {
    Slab **first = &header->slabs[slab->cell_size / ALIGNMENT];
    slab->previous = NULL;
    slab->next = *first;
    if (slab->next) slab->next->previous = slab;
    *first = slab;
}

UNCHECKED static void slab_unlink(AllocatorHeader *header, Slab *slab) {
    if (slab->next) slab->next->previous = slab->previous;
    if (slab->previous)
        slab->previous->next = slab->next;
    else
        header->slabs[slab->cell_size / ALIGNMENT] = slab->next;
}

UNCHECKED static Slab *slab_create(Heap *heap, size_t cell_size) {
    HeapBlock *block = has_room(heap, cell_size) ? block_acquire_aligned(heap) : NULL;
    if (!block) return NULL;
    block->is_slab = 1;

    Slab *slab = (Slab *)block_at(block, BLOCK_HEADER);
    slab->live_cells = 0;
    slab->cell_size = (uint32_t)cell_size;

    // Chain the cells in order of address.
    SlabCell **link = &slab->free_cells;
    for (char *cell = (char *)(slab + 1); cell + cell_size <= (char *)block + SLAB_SIZE;
         cell += cell_size) {
        *link = (SlabCell *)cell;
        link = &(*link)->next;
    }
    *link = NULL;

    slab_link(heap->header, slab);
    return slab;
}

UNCHECKED static inline void *small_alloc(Heap *heap, size_t size) {
    size_t cell_size = round_up(size, ALIGNMENT);
    Slab *slab = heap->header->slabs[cell_size / ALIGNMENT];
    if (!slab) slab = slab_create(heap, cell_size);
    if (!slab) return NULL;

    SlabCell *cell = slab->free_cells;
    assert(cell);
    slab->free_cells = cell->next;
    slab->live_cells++;
    if (!slab->free_cells) slab_unlink(heap->header, slab);
    return cell;
}

UNCHECKED static inline void small_free(Heap *heap, SlabCell *cell) {
    // Slabs are aligned to their size, so rounding down finds the one that holds this cell.
    HeapBlock *block = block_at(cell, -(ptrdiff_t)((uintptr_t)cell % SLAB_SIZE));
    Slab *slab = (Slab *)block_at(block, BLOCK_HEADER);

    if (!slab->free_cells) slab_link(heap->header, slab);
    cell->next = slab->free_cells;
    slab->free_cells = cell;
    POISON(cell, slab->cell_size);

    // The only slab of its size stays, or one allocation in a loop would rebuild it each time.
    slab->live_cells--;
    if (slab->live_cells == 0 && (slab->next || slab->previous)) {
        slab_unlink(heap->header, slab);
        block_release(heap, block);
    }
}

static size_t block_size_for(size_t size) {
    return round_up(size, ALIGNMENT) + BLOCK_HEADER;
}

UNCHECKED static void *large_alloc(Heap *heap, size_t size) {
    if (size > heap->limit || !has_room(heap, size)) return NULL;
    HeapBlock *block = block_acquire(heap, block_size_for(size));
    if (!block) return NULL;
    block_trim(heap, block, block_size_for(size));
    return block_at(block, BLOCK_HEADER);
}

UNCHECKED static bool large_resize_in_place(Heap *heap, HeapBlock *block, size_t size) {
    if (size > block->size) {
        HeapBlock *next = block_at(block, (ptrdiff_t)block->size);
        if ((char *)next == heap_end(heap)) {
            if (!extend(heap, size - block->size)) return false;
            block_set_size(heap, block, size);
        } else {
            if (!next->is_free || (size_t)block->size + next->size < size) return false;
            bin_remove(heap->header, next);
            block_set_size(heap, block, (size_t)block->size + next->size);
        }
    }
    block_trim(heap, block, size);
    return true;
}

// See heap_inject_failures.
static bool failure_is_due(Heap *heap) {
    if (heap->failures_left == 0) return false;
    if (heap->successes_left > 0) {
        heap->successes_left--;
        return false;
    }
    heap->failures_left--;
    return true;
}

void *heap_alloc(Heap *heap, size_t size) {
    assert(size > 0);
    if (failure_is_due(heap)) return NULL;

    void *block = size <= SMALL_LIMIT ? small_alloc(heap, size) : large_alloc(heap, size);
    if (!block) return NULL;

    heap->header->used += size;
    UNPOISON(block, size);
    return block;
}

void *heap_alloc_zeroed(Heap *heap, size_t size) {
    void *block = heap_alloc(heap, size);
    return block ? memset(block, 0, size) : NULL;
}

void heap_free(Heap *heap, void *block, size_t size) {
    if (!block) return;

    heap->header->used -= size;
    if (size <= SMALL_LIMIT) {
        small_free(heap, block);
    } else {
        POISON(block, round_up(size, ALIGNMENT));
        block_release(heap, block_at(block, -BLOCK_HEADER));
    }
}

static bool resize_in_place(Heap *heap, void *block, size_t old_size, size_t new_size) {
    if (old_size <= SMALL_LIMIT || new_size <= SMALL_LIMIT)
        return round_up(old_size, ALIGNMENT) == round_up(new_size, ALIGNMENT);
    return large_resize_in_place(heap, block_at(block, -BLOCK_HEADER), block_size_for(new_size));
}

void *heap_resize(Heap *heap, void *block, size_t old_size, size_t new_size) {
    if (!block) return heap_alloc(heap, new_size);
    if (new_size > heap->limit) return NULL;
    if (old_size > SMALL_LIMIT && new_size > old_size && !has_room(heap, new_size - old_size))
        return NULL;

    if (heap->failures_left == 0 && resize_in_place(heap, block, old_size, new_size)) {
        heap->header->used += new_size - old_size;
        POISON(block, round_up(old_size, ALIGNMENT));
        UNPOISON(block, new_size);
        return block;
    }

    void *moved = heap_alloc(heap, new_size);
    if (!moved) return NULL;
    memcpy(moved, block, old_size < new_size ? old_size : new_size);

    // A big array that keeps growing leaves a trail of holes, each too small for its next move.
    if (old_size >= DISCARD_LIMIT) pages_discard(block, old_size);
    heap_free(heap, block, old_size);
    return moved;
}

Heap *heap_create(size_t limit) {
    if (limit < sizeof(AllocatorHeader) || limit > SIZE_MAX / 4) return NULL;
    AllocatorHeader *header = pages_reserve(range_size(limit));
    if (!header) return NULL;

    Heap *heap = memory_zeroed(sizeof *heap);
    *heap = (Heap){.header = header, .limit = limit, .ceiling = limit};
    if (!commit(heap, sizeof(AllocatorHeader))) {
        heap_destroy(heap);
        return NULL;
    }

    heap_reset(heap);
    return heap;
}

void heap_destroy(Heap *heap) {
    if (!heap) return;
    UNPOISON(heap->header, heap->highest_extent);
    pages_release(heap->header, range_size(heap->limit));
    free(heap);
}

// Poisons what the allocator header says is free, after a copy has had to read or write all of it.
UNCHECKED static void poison_free_space(Heap *heap) {
    if (!POISONING) return;

    POISON(heap_end(heap), heap->highest_extent - heap->header->extent);
    for (HeapBlock *block = (HeapBlock *)(heap->header + 1); (char *)block < heap_end(heap);
         block = block_at(block, (ptrdiff_t)block->size)) {
        POISON(block, block->is_free ? block->size : BLOCK_HEADER);
        if (!block->is_slab) continue;
        Slab *slab = (Slab *)block_at(block, BLOCK_HEADER);
        POISON(slab, sizeof *slab);
        for (SlabCell *cell = slab->free_cells; cell; cell = cell->next)
            POISON(cell, slab->cell_size);
    }
}

// After a runaway script, the pages that it filled go back to the system.
static void discard_unused_pages(Heap *heap) {
    size_t kept = 2 * heap->header->extent + ((size_t)32 << 20);
    if (heap->highest_extent <= kept) return;

    UNPOISON((char *)heap->header + kept, heap->highest_extent - kept);
    pages_discard((char *)heap->header + kept, heap->highest_extent - kept);
    heap->highest_extent = kept;
}

void heap_reset(Heap *heap) {
    *heap->header = (AllocatorHeader){.extent = sizeof(AllocatorHeader)};
    if (heap->highest_extent == 0) heap->highest_extent = sizeof(AllocatorHeader);
    discard_unused_pages(heap);
    poison_free_space(heap);
}

void heap_save(Heap *heap, Buffer *snapshot) {
    UNPOISON(heap->header, heap->header->extent);
    buffer_clear(snapshot);
    buffer_append(snapshot, heap->header, heap->header->extent);
    poison_free_space(heap);
}

bool heap_save_delta(Heap *heap, const Buffer *base, Buffer *delta) {
    size_t size = heap->header->extent;
    UNPOISON(heap->header, size);
    bool is_made = delta_make(base, heap->header, size, size / 2, delta);
    poison_free_space(heap);
    return is_made;
}

static void begin_restore(Heap *heap, size_t size) {
    assert(size >= sizeof(AllocatorHeader) && size <= heap->committed);
    UNPOISON(heap->header, size);
}

static void end_restore(Heap *heap, size_t size) {
    assert(heap->header->extent == size);
    if (size > heap->highest_extent) heap->highest_extent = size;
    discard_unused_pages(heap);
    poison_free_space(heap);
}

void heap_restore(Heap *heap, const void *snapshot, size_t size) {
    begin_restore(heap, size);
    memcpy(heap->header, snapshot, size);
    end_restore(heap, size);
}

void heap_restore_delta(Heap *heap, const Buffer *base, const Buffer *delta) {
    size_t size = delta_data_size(delta);
    begin_restore(heap, size);
    delta_apply(base, delta, heap->header);
    end_restore(heap, size);
}

size_t heap_snapshot_size(const Heap *heap) {
    return heap->header->extent;
}

void **heap_root(Heap *heap) {
    return &heap->header->root;
}

void heap_open_reserve(Heap *heap, bool is_open) {
    heap->ceiling = is_open ? range_size(heap->limit) : heap->limit;
}

size_t heap_limit(const Heap *heap) {
    return heap->limit;
}

size_t heap_used(const Heap *heap) {
    return heap->header->used;
}

void heap_inject_failures(Heap *heap, uint64_t successes, uint64_t failures) {
    heap->successes_left = successes;
    heap->failures_left = failures;
}
