// The web has no signals, so a count hook stays on. Coroutines inherit it.
#include "script/vm/watchdog.h"

#include "base/buffer.h"
#include "base/os/clock.h"

#include <stdlib.h>

enum { INSTRUCTIONS_PER_CHECK = 20000, POLLS_PER_CHECK = 1024 };

struct WatchdogTimer {
    unsigned polls;
};

static void check_clock(Watchdog *watchdog) {
    double elapsed = clock_now() - watchdog->started;
    int milliseconds = (int)((elapsed - watchdog->worked) * 1000);
    watchdog->worked += milliseconds / 1000.0;
    if (watchdog->sampling) watchdog->sampled += milliseconds;
    if (watchdog->limit > 0 && elapsed >= watchdog->limit) watchdog->expired = true;
}

void watchdog_arm(Watchdog *watchdog, lua_State *thread, double seconds) {
    if (!watchdog->timer) watchdog->timer = memory_zeroed(sizeof *watchdog->timer);
    watchdog->limit = seconds;
    watchdog->started = clock_now();
    watchdog->worked = 0;
    watchdog->expired = false;
    watchdog->is_paused = false;
    watchdog->sampled = 0;
    watchdog->thread = thread;
    lua_sethook(thread, watchdog->hook, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
}

void watchdog_acknowledge(Watchdog *watchdog, lua_State *thread) {
    (void)thread;
    check_clock(watchdog);
}

bool watchdog_expired(Watchdog *watchdog) {
    if (++watchdog->timer->polls % POLLS_PER_CHECK == 0) check_clock(watchdog);
    return watchdog->expired;
}

void watchdog_free(Watchdog *watchdog) {
    free(watchdog->timer);
    watchdog->timer = NULL;
}
