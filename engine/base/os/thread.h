// What POSIX threads leave to each system. For this folder's own use, and not on the web.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// Starts a thread that takes no signals.
bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument);
// As pthread_cond_wait, but false once clock_now has reached `end`.
bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double end);
// How many cores this process may use.
int thread_core_count(void);

// One thread's hold on another. Not on Linux.

typedef uintptr_t ThreadHandle;

ThreadHandle thread_open_self(void);
void thread_close(ThreadHandle thread);
double thread_cpu_seconds(ThreadHandle thread);
// True once the thread stands still.
bool thread_freeze(ThreadHandle thread);
void thread_thaw(ThreadHandle thread);
