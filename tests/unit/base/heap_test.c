#include "base/heap.h"
#include "base/math/rng.h"
#include "base/poison.h"
#include "unit.h"

#include <string.h>

enum { SLOTS = 400, MEGABYTE = 1 << 20 };

// Kept in the heap itself, so that a restore brings it back too.
typedef struct Model {
    Rng rng;
    unsigned char *blocks[SLOTS];
    size_t sizes[SLOTS];
} Model;

static Model *model_create(Heap *heap, uint64_t seed) {
    Model *model = *heap_root(heap) = heap_alloc_zeroed(heap, sizeof *model);
    model->rng = rng_seeded(seed);
    return model;
}

static void assert_filled(const unsigned char *block, size_t size, size_t slot) {
    size_t wrong = 0;
    for (size_t i = 0; i < size; i++) wrong += block[i] != (unsigned char)slot;
    assert_int_equal(wrong, 0);
}

static void churn(Heap *heap, Model *model, int steps) {
    while (steps-- > 0) {
        size_t slot = (size_t)rng_integer(&model->rng, 0, SLOTS - 1);
        size_t size = (size_t)rng_integer(&model->rng, 1, 1 << rng_integer(&model->rng, 3, 14));
        size_t old_size = model->sizes[slot];
        assert_filled(model->blocks[slot], old_size, slot);
        if (rng_unit(&model->rng) < 0.3) {
            heap_free(heap, model->blocks[slot], old_size);
            model->blocks[slot] = NULL;
            model->sizes[slot] = 0;
            continue;
        }
        unsigned char *block = heap_resize(heap, model->blocks[slot], old_size, size);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % 16, 0);
        assert_filled(block, size < old_size ? size : old_size, slot);
        model->blocks[slot] = memset(block, (int)slot, size);
        model->sizes[slot] = size;
    }
}

static void blocks_keep_their_contents_and_are_counted(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Heap *heap = heap_create((size_t)4 * MEGABYTE);
        Model *model = model_create(heap, seed);
        churn(heap, model, 20000);
        size_t used = sizeof *model;
        for (size_t slot = 0; slot < SLOTS; slot++) used += model->sizes[slot];
        assert_int_equal(heap_used(heap), used);
        heap_destroy(heap);
    }
}

static void a_restored_heap_repeats_itself(void **state) {
    (void)state;
    Heap *heap = heap_create((size_t)8 * MEGABYTE);
    Model *model = model_create(heap, 9);
    Buffer snapshot = {0};
    for (int round = 0; round < 10; round++) {
        heap_save(heap, &snapshot);
        churn(heap, model, 1000);
        Model first = *model;
        heap_reset(heap);
        heap_restore(heap, snapshot.data, snapshot.size);
        assert_ptr_equal(*heap_root(heap), model);
        churn(heap, model, 1000);
        assert_memory_equal(model, &first, sizeof first);
    }
    buffer_free(&snapshot);
    heap_destroy(heap);
}

static void a_delta_restores_every_byte(void **state) {
    (void)state;
    Heap *heap = heap_create((size_t)4 * MEGABYTE);
    Model *model = model_create(heap, 7);
    churn(heap, model, 3000);

    // The heap grows and shrinks, so the base is sometimes the longer and sometimes the shorter.
    Buffer base = {0}, whole = {0}, delta = {0}, restored = {0};
    for (int round = 0; round < 200; round++) {
        heap_save(heap, &base);
        churn(heap, model, round % 20);
        heap_save(heap, &whole);
        assert_true(heap_save_delta(heap, &base, &delta));
        if (round % 20 == 0) assert_true(delta.size < 1024);

        churn(heap, model, 50);
        heap_restore_delta(heap, &base, &delta);
        heap_save(heap, &restored);
        assert_int_equal(restored.size, whole.size);
        assert_true(memcmp(restored.data, whole.data, whole.size) == 0);
    }

    // One that would save too little is refused.
    assert_false(heap_save_delta(heap, &(Buffer){0}, &delta));
    for (size_t i = 0; i < base.size; i++) base.data[i] ^= 1;
    assert_false(heap_save_delta(heap, &base, &delta));

    Buffer *buffers[] = {&base, &whole, &delta, &restored};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(buffers[i]);
    heap_destroy(heap);
}

static void freed_small_blocks_make_room_for_a_large_one(void **state) {
    (void)state;
    Heap *heap = heap_create(MEGABYTE);
    void **last = NULL;
    for (void **cell = heap_alloc(heap, 64); cell; cell = heap_alloc(heap, 64)) {
        *cell = last;
        last = cell;
    }
    assert_in_range(heap_used(heap), MEGABYTE * 9 / 10, MEGABYTE);
    assert_null(heap_alloc(heap, MEGABYTE / 3));
    assert_null(heap_alloc(heap, SIZE_MAX));
    while (last) {
        void **next = *last;
        heap_free(heap, last, 64);
        last = next;
    }
    assert_non_null(heap_alloc(heap, MEGABYTE / 3));
    heap_destroy(heap);
}

static void the_reserve_is_there_however_often_the_heap_fills(void **state) {
    (void)state;
    Heap *heap = heap_create(MEGABYTE);
    for (int round = 0; round < 10; round++) {
        while (heap_alloc(heap, 64)) continue;
        assert_in_range(heap_used(heap), MEGABYTE * 9 / 10, MEGABYTE * 102 / 100);

        // The block that is kept stops the heap from shrinking back.
        heap_open_reserve(heap, true);
        void *passing = heap_alloc(heap, MEGABYTE / 2);
        assert_non_null(passing);
        assert_non_null(heap_alloc(heap, 600));
        heap_free(heap, passing, MEGABYTE / 2);
        heap_open_reserve(heap, false);
    }
    heap_destroy(heap);
}

static void injected_failures_come_when_asked(void **state) {
    (void)state;
    Heap *heap = heap_create(MEGABYTE);
    heap_inject_failures(heap, 1, 2);
    void *block = heap_alloc(heap, 8);
    assert_non_null(block);
    assert_null(heap_alloc(heap, 8));
    assert_null(heap_resize(heap, block, 8, 12));
    assert_non_null(heap_alloc(heap, 8));
    heap_destroy(heap);
}

#if POISONING
static void freed_blocks_are_poisoned_after_a_restore_too(void **state) {
    (void)state;
    Heap *heap = heap_create(MEGABYTE);
    void *freed = heap_alloc(heap, 40);
    void *live = heap_alloc(heap, 40);
    heap_free(heap, freed, 40);
    assert_true(__asan_address_is_poisoned(freed));
    Buffer snapshot = {0};
    heap_save(heap, &snapshot);
    heap_free(heap, live, 40);
    heap_restore(heap, snapshot.data, snapshot.size);
    assert_true(__asan_address_is_poisoned(freed));
    assert_null(__asan_region_is_poisoned(live, 40));
    buffer_free(&snapshot);
    heap_destroy(heap);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_contents_and_are_counted),
        cmocka_unit_test(a_restored_heap_repeats_itself),
        cmocka_unit_test(a_delta_restores_every_byte),
        cmocka_unit_test(freed_small_blocks_make_room_for_a_large_one),
        cmocka_unit_test(the_reserve_is_there_however_often_the_heap_fills),
        cmocka_unit_test(injected_failures_come_when_asked),
#if POISONING
        cmocka_unit_test(freed_blocks_are_poisoned_after_a_restore_too),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
