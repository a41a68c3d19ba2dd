// The web has no threads here: the caller runs every task.
#include "base/os/jobs.h"

#include <stddef.h>

int jobs_core_count(void) {
    return 1;
}

Jobs *jobs_create(int threads) {
    (void)threads;
    return NULL;
}

void jobs_destroy(Jobs *jobs) {
    (void)jobs;
}

int jobs_thread_count(const Jobs *jobs) {
    (void)jobs;
    return 1;
}

void jobs_run(Jobs *jobs, uint32_t count, JobFunction *function, void *context) {
    (void)jobs;
    for (uint32_t task = 0; task < count; task++) function(context, task);
}
