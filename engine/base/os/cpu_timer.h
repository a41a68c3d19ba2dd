// A periodic timer that counts the CPU time of one thread, and interrupts that thread to call a
// function. It never fires while the thread sleeps or waits.
//
// The thread stands still, at any instruction, for as long as the callback runs. So the two can
// share volatile variables without a lock, and the callback may not lock, allocate or print. A
// signal gives this on Linux; elsewhere a second thread suspends the first around each call.
// The web has no such timer.
#pragma once

#include <stdbool.h>

typedef struct CpuTimer CpuTimer;

// `periods` have passed since the last call: more than one if the system was late.
typedef void CpuTimerCallback(void *context, int periods);

// Makes a stopped timer for the calling thread. Returns NULL, with errno set, if it cannot.
CpuTimer *cpu_timer_create(CpuTimerCallback *callback, void *context);
void cpu_timer_destroy(CpuTimer *timer);

// The period is under a second, and 0 stops the timer. The callback may call this too.
void cpu_timer_set_period(CpuTimer *timer, int milliseconds);

bool cpu_timer_is_for_this_thread(const CpuTimer *timer);
