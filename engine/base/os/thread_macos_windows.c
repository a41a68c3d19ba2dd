// These systems wait for a span of time.
#include "base/os/clock.h"
#include "base/os/thread.h"

bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double end) {
    double left = end - clock_now();
    if (left <= 0) return false;

    struct timespec span = {.tv_sec = (time_t)left, .tv_nsec = (long)((left - floor(left)) * 1e9)};
    return pthread_cond_timedwait_relative_np(condition, lock, &span) == 0;
}
