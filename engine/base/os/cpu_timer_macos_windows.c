// The CPU timer where a thread's clock sends no signal: a second thread reads that clock once a
// period, and suspends the first around the callback.
#include "base/os/cpu_timer.h"

#include "base/buffer.h"
#include "base/os/clock.h"
#include "base/os/thread.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

// How often a stopped timer looks whether it has been started, so that starting it needs no lock.
enum { IDLE_MILLISECONDS = 20 };

struct CpuTimer {
    pthread_t owner, watcher;
    ThreadHandle watched;
    CpuTimerCallback *callback;
    void *context;
    atomic_int period; // in milliseconds
    double counted;    // the CPU time that has been accounted for

    pthread_mutex_t lock; // guards is_ending
    pthread_cond_t ended;
    bool is_ending;
};

static void look(CpuTimer *timer, int period) {
    double used = thread_cpu_seconds(timer->watched);
    int periods = period > 0 ? (int)((used - timer->counted) * 1000 / period) : 0;
    timer->counted = period > 0 ? timer->counted + periods * period / 1000.0 : used;
    if (periods <= 0 || !thread_freeze(timer->watched)) return;

    if (timer->period == period) timer->callback(timer->context, periods);
    thread_thaw(timer->watched);
}

static void *watch(void *argument) {
    CpuTimer *timer = argument;
    pthread_mutex_lock(&timer->lock);
    while (!timer->is_ending) {
        int period = timer->period;
        double end = clock_now() + (period > 0 ? period : IDLE_MILLISECONDS) / 1000.0;
        if (!thread_wait(&timer->ended, &timer->lock, end)) look(timer, period);
    }
    pthread_mutex_unlock(&timer->lock);
    return NULL;
}

static void free_timer(CpuTimer *timer) {
    pthread_cond_destroy(&timer->ended);
    pthread_mutex_destroy(&timer->lock);
    thread_close(timer->watched);
    free(timer);
}

CpuTimer *cpu_timer_create(CpuTimerCallback *callback, void *context) {
    CpuTimer *timer = memory_zeroed(sizeof *timer);
    timer->owner = pthread_self();
    timer->watched = thread_open_self();
    timer->callback = callback;
    timer->context = context;
    timer->counted = thread_cpu_seconds(timer->watched);
    pthread_mutex_init(&timer->lock, NULL);
    pthread_cond_init(&timer->ended, NULL);
    if (timer->watched && thread_start(&timer->watcher, watch, timer)) return timer;

    free_timer(timer);
    errno = EAGAIN;
    return NULL;
}

void cpu_timer_destroy(CpuTimer *timer) {
    if (!timer) return;
    pthread_mutex_lock(&timer->lock);
    timer->is_ending = true;
    pthread_cond_signal(&timer->ended);
    pthread_mutex_unlock(&timer->lock);

    pthread_join(timer->watcher, NULL);
    free_timer(timer);
}

void cpu_timer_set_period(CpuTimer *timer, int milliseconds) {
    timer->period = milliseconds;
}

bool cpu_timer_is_for_this_thread(const CpuTimer *timer) {
    return pthread_equal(timer->owner, pthread_self());
}
