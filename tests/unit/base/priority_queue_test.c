#include "base/math/rng.h"
#include "base/priority_queue.h"
#include "unit.h"

enum { KEYS = 50, OPERATIONS = 4000 };

// The context is 1 for the lowest first, or -1 for the highest.
static bool is_before(const void *a, const void *b, const void *context) {
    int sign = *(const int *)context;
    return sign * *(const int *)a < sign * *(const int *)b;
}

static void each_pop_gives_the_first_of_what_is_held(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        QueueOrder order = {.item_size = sizeof(int), .is_before = is_before, .context = &sign};
        Rng rng = rng_seeded(1);
        int items[OPERATIONS];
        int held[KEYS] = {0};
        size_t count = 0;

        // It mostly grows, and then is emptied.
        for (int i = 0; i < OPERATIONS || count > 0; i++) {
            int key = (int)(rng_next(&rng) % KEYS);
            if (i < OPERATIONS && (count == 0 || rng_next(&rng) % 5 < 3)) {
                priority_queue_push(order, items, count++, &key);
                held[key]++;
                continue;
            }

            int expected = sign > 0 ? 0 : KEYS - 1;
            while (held[expected] == 0) expected += sign;
            priority_queue_pop(order, items, count--, &key);
            assert_int_equal(key, expected);
            held[key]--;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pop_gives_the_first_of_what_is_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
