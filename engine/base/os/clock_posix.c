// The clock by POSIX.
#include "base/os/clock.h"

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void clock_sleep(double seconds) {
    if (seconds <= 0) return;

    time_t whole = (time_t)seconds;
    struct timespec span = {.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
    nanosleep(&span, NULL);
}

struct tm clock_local_time(void) {
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_r(&now, &parts);
    return parts;
}
