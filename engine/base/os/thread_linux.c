// Linux waits until a time, on a clock of our choice.
#include "base/os/thread.h"

#include <time.h>

bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double end) {
    struct timespec time = {.tv_sec = (time_t)end, .tv_nsec = (long)((end - floor(end)) * 1e9)};
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &time) == 0;
}
