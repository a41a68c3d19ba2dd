// A permanent count hook slows Lua by two thirds, so a timer sets the hook only when it is needed.
//
// The timer counts the CPU time of the thread that runs the script, so it can be left beating
// between runs. That makes arming it a few stores.
#include "script/vm/watchdog.h"

#include "base/buffer.h"
#include "base/os/clock.h"
#include "base/os/cpu_timer.h"

#include <stdio.h>
#include <stdlib.h>

enum { BEAT_MILLISECONDS = 20, SAMPLING_BEAT_MILLISECONDS = 1, IDLE_BEATS_BEFORE_REST = 25 };

struct WatchdogTimer {
    CpuTimer *beats;
    volatile int period; // in milliseconds; 0 at rest
    volatile int idle_beats;
};

static void set_period(WatchdogTimer *timer, int milliseconds) {
    timer->period = milliseconds;
    cpu_timer_set_period(timer->beats, milliseconds);
}

// The script may be anywhere. lua_sethook is the one call that Lua allows at such a time.
static void beat(void *context, int beats) {
    Watchdog *watchdog = context;
    WatchdogTimer *timer = watchdog->timer;
    lua_State *thread = watchdog->thread;
    if (!thread) {
        timer->idle_beats++;
        if (timer->idle_beats > IDLE_BEATS_BEFORE_REST) set_period(timer, 0);
        return;
    }

    if (watchdog->is_paused) return;

    int milliseconds = beats * timer->period;
    double now = clock_now();
    if (watchdog->started == 0) watchdog->started = now;
    watchdog->worked += milliseconds / 1000.0;
    if (watchdog->sampling) watchdog->sampled += milliseconds;

    // The wall clock decides, unless the process was mostly not running: a laptop went to sleep.
    bool is_late = watchdog->limit > 0 && now - watchdog->started >= watchdog->limit;
    if (is_late && watchdog->worked >= watchdog->limit / 4) watchdog->expired = true;

    if (watchdog->expired || watchdog->sampling)
        lua_sethook(thread, watchdog->hook, LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET, 1);
}

static void create_timer(Watchdog *watchdog) {
    watchdog->timer = memory_zeroed(sizeof *watchdog->timer);
    watchdog->timer->beats = cpu_timer_create(beat, watchdog);
    if (!watchdog->timer->beats) {
        perror("orrery: cannot create the timer that stops runaway scripts");
        exit(EXIT_FAILURE);
    }
}

void watchdog_arm(Watchdog *watchdog, lua_State *thread, double seconds) {
    // With no thread, a beat leaves the fields alone while they are being set.
    watchdog->thread = NULL;
    if (watchdog->timer && !cpu_timer_is_for_this_thread(watchdog->timer->beats))
        watchdog_free(watchdog);
    if (!watchdog->timer) create_timer(watchdog);

    watchdog->limit = seconds;
    watchdog->worked = 0;
    watchdog->started = 0;
    watchdog->expired = false;
    watchdog->is_paused = false;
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
    cpu_timer_destroy(watchdog->timer->beats);
    free(watchdog->timer);
    watchdog->timer = NULL;
}
