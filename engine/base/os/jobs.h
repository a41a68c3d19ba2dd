// A pool of worker threads that share out numbered tasks.
//
// Which thread runs which task varies, so a result may depend on the task's number alone.
#pragma once

#include <stdint.h>

typedef struct Jobs Jobs;
typedef void JobFunction(void *context, uint32_t task);

enum { JOBS_MAX_THREADS = 64 };

// The number of CPUs that this process may use.
int jobs_core_count(void);

// `threads` counts the caller, so 1 starts none. Workers start when first needed, and take no
// signals. If the system refuses some, the pool makes do with fewer.
Jobs *jobs_create(int threads);
void jobs_destroy(Jobs *jobs);
int jobs_thread_count(const Jobs *jobs);

// Calls function(context, task) for each task below `count`, and returns when all have. The caller
// works too, and with a NULL pool alone. A task may not call this.
void jobs_run(Jobs *jobs, uint32_t count, JobFunction *function, void *context);
