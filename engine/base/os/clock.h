// Wall-clock time, for pacing and measuring. It never enters the heap.
#pragma once

// Seconds since an arbitrary moment; never goes back.
double clock_now(void);
void clock_sleep(double seconds);
