// The CPU timer on Linux: a POSIX timer on the thread's own clock, which signals only that thread.
#include "base/os/cpu_timer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

struct CpuTimer {
    timer_t id;
    pthread_t thread;
    CpuTimerCallback *callback;
    void *context;
};

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)number;
    (void)context;
    if (info->si_code != SI_TIMER) return;

    const CpuTimer *timer = info->si_value.sival_ptr;
    int saved_errno = errno;
    timer->callback(timer->context, 1 + info->si_overrun);
    errno = saved_errno;
}

static void handle_signal(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);

    // The thread may have inherited a mask that blocks it.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

CpuTimer *cpu_timer_create(CpuTimerCallback *callback, void *context) {
    CpuTimer *timer = malloc(sizeof *timer);
    if (!timer) return NULL;
    *timer = (CpuTimer){.thread = pthread_self(), .callback = callback, .context = context};
    handle_signal();

    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event.sigev_value.sival_ptr = timer;
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer->id) == 0) return timer;

    free(timer);
    return NULL;
}

void cpu_timer_destroy(CpuTimer *timer) {
    if (!timer) return;
    timer_delete(timer->id);
    free(timer);
}

void cpu_timer_set_period(CpuTimer *timer, int milliseconds) {
    struct timespec period = {.tv_nsec = milliseconds * 1000000L};
    struct itimerspec setting = {.it_interval = period, .it_value = period};
    timer_settime(timer->id, 0, &setting, NULL);
}

bool cpu_timer_is_for_this_thread(const CpuTimer *timer) {
    return pthread_equal(timer->thread, pthread_self());
}
