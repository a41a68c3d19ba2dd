// The clock on Windows.
#include "base/os/clock.h"

#include <windows.h>

double clock_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

// Sleep ends at the next of 64 beats a second. timeBeginPeriod only makes that the next
// millisecond, which still overshoots a frame, and Windows 11 ignores it while the window is
// hidden.
void clock_sleep(double seconds) {
    if (seconds <= 0) return;

    enum { HIGH_RESOLUTION = 2 }; // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW 10 lacks
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)ceil(seconds * 1e7)}; // from now, in 100 ns
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)ceil(seconds * 1000));
    if (timer) CloseHandle(timer);
}

struct tm clock_local_time(void) {
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_s(&parts, &now);
    return parts;
}
