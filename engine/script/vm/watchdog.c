// What the watchdogs of all platforms share.
#include "script/vm/watchdog.h"

#include "base/os/clock.h"

void watchdog_pause(Watchdog *watchdog) {
    watchdog->is_paused = true;
    watchdog->paused_at = clock_now();
}

void watchdog_resume(Watchdog *watchdog) {
    if (watchdog->started != 0) watchdog->started += clock_now() - watchdog->paused_at;
    watchdog->is_paused = false;
}
