// A permanent count hook slows Lua by two thirds, so the hook is set from a signal instead.
//
// The timer counts the processor time of the one thread that runs the script, and signals only it.
// So it can be left beating between runs, which makes arming a few stores, and it never interrupts
// a sleep.
#include "script/vm/watchdog.h"

#include "base/buffer.h"
#include "base/os/clock.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum { BEAT_MILLISECONDS = 20, SAMPLING_BEAT_MILLISECONDS = 1, IDLE_BEATS_BEFORE_REST = 25 };

struct WatchdogTimer {
    timer_t id;
    pthread_t owner;
    volatile sig_atomic_t period; // in milliseconds; 0 at rest
    volatile sig_atomic_t idle_beats;
};

static void set_period(WatchdogTimer *timer, int milliseconds) {
    struct timespec period = {.tv_nsec = milliseconds * 1000000L};
    timer->period = milliseconds;
    timer_settime(timer->id, 0, &(struct itimerspec){period, period}, NULL);
}

static void beat(Watchdog *watchdog, int beats) {
    WatchdogTimer *timer = watchdog->timer;
    lua_State *thread = watchdog->thread;
    if (!thread) {
        if (++timer->idle_beats > IDLE_BEATS_BEFORE_REST) set_period(timer, 0);
        return;
    }
    int milliseconds = beats * timer->period;
    double now = clock_now();
    if (watchdog->started == 0) watchdog->started = now;
    watchdog->worked += milliseconds / 1000.0;
    // The wall clock decides, unless the process was mostly not running: a laptop went to sleep.
    if (watchdog->limit > 0 && now - watchdog->started >= watchdog->limit &&
        watchdog->worked >= watchdog->limit / 4)
        watchdog->expired = true;
    if (watchdog->sampling) watchdog->sampled += milliseconds;
    if (watchdog->expired || watchdog->sampling)
        lua_sethook(thread, watchdog->hook, LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET, 1);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    if (info->si_code != SI_TIMER) return;
    int saved_errno = errno;
    beat(info->si_value.sival_ptr, 1 + info->si_overrun);
    errno = saved_errno;
}

static void create_timer(Watchdog *watchdog) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);

    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event.sigev_value.sival_ptr = watchdog;
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    watchdog->timer = memory_zeroed(sizeof *watchdog->timer);
    watchdog->timer->owner = pthread_self();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watchdog->timer->id) != 0) {
        perror("orrery: cannot create the timer that stops runaway scripts");
        exit(EXIT_FAILURE);
    }
}

void watchdog_arm(Watchdog *watchdog, lua_State *thread, double seconds) {
    watchdog->thread = NULL;
    if (watchdog->timer && !pthread_equal(watchdog->timer->owner, pthread_self()))
        watchdog_free(watchdog);
    if (!watchdog->timer) create_timer(watchdog);
    watchdog->limit = seconds;
    watchdog->worked = watchdog->started = 0;
    watchdog->expired = false;
    watchdog->sampled = 0;
    watchdog->timer->idle_beats = 0;
    watchdog->thread = thread;
    int period = watchdog->sampling ? SAMPLING_BEAT_MILLISECONDS : BEAT_MILLISECONDS;
    if (watchdog->timer->period != period) set_period(watchdog->timer, period);
}

void watchdog_acknowledge(Watchdog *watchdog, lua_State *thread) {
    (void)watchdog;
    lua_sethook(thread, NULL, 0, 0);
}

bool watchdog_expired(Watchdog *watchdog) {
    return watchdog->expired;
}

void watchdog_free(Watchdog *watchdog) {
    if (!watchdog->timer) return;
    timer_delete(watchdog->timer->id);
    free(watchdog->timer);
    watchdog->timer = NULL;
}
