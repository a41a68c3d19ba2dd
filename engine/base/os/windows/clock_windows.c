// The clock on Windows.
#include "base/os/clock.h"

#include <windows.h>

double clock_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

// process_start has asked for sleeps that are exact to a millisecond.
void clock_sleep(double seconds) {
    if (seconds > 0) Sleep((DWORD)ceil(seconds * 1000));
}

struct tm clock_local_time(void) {
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_s(&parts, &now);
    return parts;
}
