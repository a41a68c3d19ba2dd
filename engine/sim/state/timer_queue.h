// When timers are due: a priority queue in the heap. scripts/lib/timer.lua keeps the timers
// themselves, by their tickets. Zero is an empty queue.
#pragma once

#include "base/heap.h"

// Times this close count as the same, so that rounding cannot make one second last 61 ticks.
#define TIMER_SLACK 1e-7

typedef struct TimerEntry {
    double due;
    int64_t ticket; // of two that are due together, the lower comes first
} TimerEntry;

typedef struct TimerQueue {
    TimerEntry *entries; // a binary heap
    uint32_t count, capacity;
} TimerQueue;

// False if the heap is full.
bool timer_queue_add(Heap *heap, TimerQueue *queue, TimerEntry entry);
// Removes the first entry and gives its ticket, if it is due by `now`.
bool timer_queue_take(TimerQueue *queue, double now, int64_t *ticket);
