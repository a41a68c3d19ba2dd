// Wall-clock time, for pacing and measuring. It never enters the heap.
#pragma once

#include <time.h>

// Seconds since an arbitrary moment; never goes back.
double clock_now(void);
void clock_sleep(double seconds);
// The date and time where the user is.
struct tm clock_local_time(void);
