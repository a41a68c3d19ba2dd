#include "base/buffer.h"
#include "base/math/rng.h"
#include "unit.h"

static void matches_the_reference_xoshiro(void **state) {
    (void)state;
    static const uint64_t EXPECTED[] = {11520U,
                                        0U,
                                        1509978240U,
                                        1215971899390074240U,
                                        1216172134540287360U,
                                        607988272756665600U,
                                        16172922978634559625U,
                                        8476171486693032832U};
    Rng rng = {{1, 2, 3, 4}};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) assert_int_equal(rng_next(&rng), EXPECTED[i]);
}

static void is_seeded_by_the_reference_splitmix(void **state) {
    (void)state;
    static const uint64_t EXPECTED[] = {6457827717110365317U, 3203168211198807973U,
                                        9817491932198370423U, 4593380528125082431U};
    assert_memory_equal(rng_seeded(1234567).state, EXPECTED, sizeof EXPECTED);
}

static void integers_cover_their_range_evenly(void **state) {
    (void)state;
    Rng rng = rng_seeded(1);
    int counts[5] = {0};
    for (int i = 0; i < 50000; i++) {
        int64_t index = rng_integer(&rng, -2, 2) + 2;
        assert_in_range(index, 0, 4);
        counts[index]++;
    }
    // Four standard deviations of the binomial distribution.
    for (int i = 0; i < 5; i++) assert_near(counts[i], 10000, 360);
    assert_int_equal(rng_integer(&rng, INT64_MAX, INT64_MAX), INT64_MAX);

    int negative = 0;
    for (int i = 0; i < 10000; i++) negative += rng_integer(&rng, INT64_MIN, INT64_MAX) < 0;
    assert_near(negative, 5000, 200);
}

static void reals_stay_in_their_range(void **state) {
    (void)state;
    Rng rng = rng_seeded(2);
    double sum = 0;
    for (int i = 0; i < 10000; i++) {
        double value = rng_range(&rng, -1, 3);
        assert_true(value >= -1 && value < 3);
        sum += value;
    }
    assert_near(sum / 10000, 1, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference_xoshiro),
        cmocka_unit_test(is_seeded_by_the_reference_splitmix),
        cmocka_unit_test(integers_cover_their_range_evenly),
        cmocka_unit_test(reals_stay_in_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
