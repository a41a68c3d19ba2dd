#include "base/os/jobs.h"
#include "unit.h"

enum { MOST_TASKS = 40, BATCHES = 400 };

static void count_call(void *context, uint32_t task) {
    ((int *)context)[task]++;
}

static void each_task_runs_once_before_its_batch_returns(void **state) {
    (void)state;
    for (int threads = 0; threads <= 4; threads++) {
        Jobs *jobs = threads ? jobs_create(threads) : NULL;
        for (uint32_t batch = 0; batch < BATCHES; batch++) {
            int calls[MOST_TASKS] = {0};
            uint32_t count = batch % MOST_TASKS;
            jobs_run(jobs, count, count_call, calls);
            for (uint32_t task = 0; task < MOST_TASKS; task++)
                assert_int_equal(calls[task], task < count);
        }
        jobs_destroy(jobs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_before_its_batch_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
