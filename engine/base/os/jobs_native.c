// The pool on POSIX threads. A thread claims a task by counting `unclaimed` down.
#include "base/os/jobs.h"

#include "base/buffer.h"
#include "base/os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

// Batches come in bursts, microseconds apart, and waking a sleeper takes longer than that. So a
// thread polls this many times before it sleeps. It does not yield between looks: on a busy machine
// each yield would cost it a whole time slice.
enum { POLLS_BEFORE_SLEEP = 20 * 1000 };

struct Jobs {
    int threads, started;
    pthread_t workers[JOBS_MAX_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_done;

    // Written only while no task is unfinished, and read only by the holder of a task.
    JobFunction *function;
    void *context;
    uint32_t count;

    atomic_uint unclaimed, unfinished;
    atomic_bool stopping;
};

int jobs_core_count(void) {
    return thread_core_count();
}

static void announce(Jobs *jobs, pthread_cond_t *condition) {
    pthread_mutex_lock(&jobs->lock);
    pthread_cond_broadcast(condition);
    pthread_mutex_unlock(&jobs->lock);
}

static void await(Jobs *jobs, pthread_cond_t *condition, bool (*ready)(Jobs *)) {
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP; poll++)
        if (ready(jobs)) return;

    pthread_mutex_lock(&jobs->lock);
    while (!ready(jobs)) pthread_cond_wait(condition, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}

static bool has_work(Jobs *jobs) {
    return atomic_load(&jobs->unclaimed) > 0 || atomic_load(&jobs->stopping);
}

static bool is_done(Jobs *jobs) {
    return atomic_load(&jobs->unfinished) == 0;
}

static void run_tasks(Jobs *jobs) {
    unsigned left = atomic_load(&jobs->unclaimed);
    while (left > 0) {
        // On failure, the exchange reloads `left`.
        if (!atomic_compare_exchange_weak(&jobs->unclaimed, &left, left - 1)) continue;
        jobs->function(jobs->context, jobs->count - left);
        if (atomic_fetch_sub(&jobs->unfinished, 1) == 1) announce(jobs, &jobs->work_done);
        left = atomic_load(&jobs->unclaimed);
    }
}

static void *work(void *argument) {
    Jobs *jobs = argument;
    while (!atomic_load(&jobs->stopping)) {
        run_tasks(jobs);
        await(jobs, &jobs->work_posted, has_work);
    }
    return NULL;
}

static void start_workers(Jobs *jobs) {
    for (; jobs->started < jobs->threads - 1; jobs->started++)
        if (!thread_start(&jobs->workers[jobs->started], work, jobs)) break;
    jobs->threads = jobs->started + 1;
}

Jobs *jobs_create(int threads) {
    Jobs *jobs = memory_zeroed(sizeof *jobs);
    jobs->threads = threads < 1 ? 1 : threads;
    if (threads > JOBS_MAX_THREADS) jobs->threads = JOBS_MAX_THREADS;

    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->work_posted, NULL);
    pthread_cond_init(&jobs->work_done, NULL);
    return jobs;
}

void jobs_destroy(Jobs *jobs) {
    if (!jobs) return;

    atomic_store(&jobs->stopping, true);
    announce(jobs, &jobs->work_posted);
    for (int i = 0; i < jobs->started; i++) pthread_join(jobs->workers[i], NULL);

    pthread_cond_destroy(&jobs->work_done);
    pthread_cond_destroy(&jobs->work_posted);
    pthread_mutex_destroy(&jobs->lock);
    free(jobs);
}

int jobs_thread_count(const Jobs *jobs) {
    return jobs ? jobs->threads : 1;
}

void jobs_run(Jobs *jobs, uint32_t count, JobFunction *function, void *context) {
    if (count < 2 || jobs_thread_count(jobs) == 1) {
        for (uint32_t task = 0; task < count; task++) function(context, task);
        return;
    }
    if (jobs->started == 0) start_workers(jobs);

    // Storing `unclaimed` publishes the batch, so it comes last.
    jobs->function = function;
    jobs->context = context;
    jobs->count = count;
    atomic_store(&jobs->unfinished, count);
    atomic_store(&jobs->unclaimed, count);
    announce(jobs, &jobs->work_posted);

    run_tasks(jobs);
    await(jobs, &jobs->work_done, is_done);
}
