// Threads on Windows, where MinGW supplies the POSIX ones.
#include "base/os/thread.h"

#include <windows.h>

bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument) {
    return pthread_create(thread, NULL, work, argument) == 0;
}

int thread_core_count(void) {
    return pthread_num_processors_np();
}

ThreadHandle thread_open_self(void) {
    DWORD rights = THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT;
    return (ThreadHandle)OpenThread(rights, FALSE, GetCurrentThreadId());
}

void thread_close(ThreadHandle thread) {
    CloseHandle((HANDLE)thread);
}

static double seconds_of(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

double thread_cpu_seconds(ThreadHandle thread) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes((HANDLE)thread, &created, &ended, &kernel, &user);
    return seconds_of(kernel) + seconds_of(user);
}

bool thread_freeze(ThreadHandle thread) {
    if (SuspendThread((HANDLE)thread) == (DWORD)-1) return false;

    // That only asked. Reading the thread's registers waits until it has stopped.
    CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
    if (GetThreadContext((HANDLE)thread, &registers)) return true;
    thread_thaw(thread);
    return false;
}

void thread_thaw(ThreadHandle thread) {
    ResumeThread((HANDLE)thread);
}
