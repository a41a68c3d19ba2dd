#include "base/hash.h"
#include "base/math/rng.h"
#include "timeline/history/keyframes.h"
#include "unit.h"

#include <string.h>

enum { KILOBYTE = 1 << 10, MEGABYTE = 1 << 20, SPACING = 30, MOST = 600 };

// A heap that does not compress, of which a little changes at a time.
typedef struct Model {
    Rng rng;
    Buffer heap;
    uint64_t hashes[MOST]; // by tick / SPACING
    Keyframes keyframes;
} Model;

static void resize(Model *model, size_t size) {
    while (model->heap.size < size) {
        uint64_t words[2] = {rng_next(&model->rng), rng_next(&model->rng)};
        buffer_append(&model->heap, words, sizeof words);
    }
    buffer_resize(&model->heap, size);
}

static void add(Model *model, size_t index, size_t budget, int slices) {
    for (size_t i = 0; i < model->heap.size / 4; i += 64)
        model->heap.data[i] = (char)rng_next(&model->rng);
    model->hashes[index] = hash_of(model->heap.data, model->heap.size);
    Buffer *snapshot = keyframes_add(&model->keyframes, (Position){index * SPACING, index});
    buffer_clear(snapshot);
    buffer_append(snapshot, model->heap.data, model->heap.size);
    while (slices-- > 0) {
        keyframes_work(&model->keyframes, budget, 0);
        size_t allowed = budget > model->heap.size ? budget : model->heap.size;
        assert_true(keyframes_memory(&model->keyframes) <= allowed);
    }
}

// Returns the tick of the keyframe that it checked, or -1.
static int64_t check(Model *model, uint64_t tick) {
    Position position;
    if (!keyframes_find(&model->keyframes, tick, &position)) return -1;
    assert_true(position.tick <= tick);
    assert_int_equal(position.entry * SPACING, position.tick);
    Buffer scratch = {0};
    const Buffer *snapshot = keyframes_read(&model->keyframes, position.tick, &scratch);
    assert_int_equal(hash_of(snapshot->data, snapshot->size), model->hashes[position.entry]);
    buffer_free(&scratch);
    return (int64_t)position.tick;
}

static void model_free(Model *model) {
    keyframes_free(&model->keyframes);
    buffer_free(&model->heap);
}

static void small_changes_cost_little(void **state) {
    (void)state;
    Model model = {.rng = rng_seeded(1)};
    resize(&model, 256 * KILOBYTE);
    for (size_t i = 0; i < 64; i++) add(&model, i, 64 * MEGABYTE, SPACING);
    assert_int_equal(keyframes_count(&model.keyframes), 64);
    // Four anchors and two unpacked copies; of the others, one byte in 256 has changed.
    assert_true(keyframes_memory(&model.keyframes) < 8 * model.heap.size);
    for (int64_t tick = 0; tick < 64 * SPACING; tick += SPACING)
        assert_int_equal(check(&model, (uint64_t)tick + SPACING - 1), tick);
    model_free(&model);
}

static void the_old_are_thinned_more_than_the_recent(void **state) {
    (void)state;
    Model model = {.rng = rng_seeded(2)};
    resize(&model, 16 * KILOBYTE);
    for (size_t i = 0; i < MOST; i++) add(&model, i, 400 * KILOBYTE, 1);
    int kept[2] = {0};
    for (int64_t i = 0; i < MOST; i++)
        kept[i >= MOST / 2] += check(&model, (uint64_t)i * SPACING) == i * SPACING;
    assert_int_equal(check(&model, 0), 0);
    assert_true(kept[0] >= 4 && kept[1] > kept[0]);
    model_free(&model);
}

static void a_snapshot_over_the_budget_is_all_that_is_kept(void **state) {
    (void)state;
    Model model = {.rng = rng_seeded(3)};
    for (size_t i = 0; i < 20; i++) {
        resize(&model, (i + 1) * 32 * KILOBYTE);
        add(&model, i, 300 * KILOBYTE, SPACING);
    }
    assert_int_equal(keyframes_count(&model.keyframes), 1);
    assert_int_equal(check(&model, 1000), 19 * SPACING);
    model_free(&model);
}

static void any_order_of_use_reads_back_what_was_added(void **state) {
    (void)state;
    Model model = {.rng = rng_seeded(4)};
    Rng *rng = &model.rng;
    int64_t next = 0;
    for (int round = 0; round < MOST; round++) {
        if (round % 10 == 0) resize(&model, 16 * (size_t)rng_integer(rng, 1, 12000));
        size_t budget = (size_t)rng_integer(rng, 1, 20) * 300 * KILOBYTE;
        add(&model, (size_t)next, budget, (int)rng_integer(rng, 0, 12));
        assert_int_equal(check(&model, UINT64_MAX - 1), next++ * SPACING);
        int64_t cut = rng_integer(rng, 0, next);
        if (round % 37 == 36) {
            keyframes_drop_from(&model.keyframes, (uint64_t)cut * SPACING);
            assert_true(check(&model, UINT64_MAX - 1) < cut * SPACING);
            next = cut;
        } else if (round % 53 == 52 && cut > 0 && cut < next) {
            keyframes_drop_before(&model.keyframes, (uint64_t)cut * SPACING);
            assert_int_equal(check(&model, (uint64_t)cut * SPACING - 1), -1);
        }
        check(&model, (uint64_t)rng_integer(rng, 0, next * SPACING));
    }
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_changes_cost_little),
        cmocka_unit_test(the_old_are_thinned_more_than_the_recent),
        cmocka_unit_test(a_snapshot_over_the_budget_is_all_that_is_kept),
        cmocka_unit_test(any_order_of_use_reads_back_what_was_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
