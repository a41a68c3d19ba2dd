// Gets a hook called in the running Lua thread when time is up, or when the profiler is due a
// sample. Zero, with `hook` set, is ready to use.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct WatchdogTimer WatchdogTimer;

// The volatile fields are shared with the timer, which interrupts the thread that runs the script.
typedef struct Watchdog {
    lua_Hook hook;
    bool sampling;
    lua_State *volatile thread; // the one that is running; NULL between runs
    volatile int sampled;       // milliseconds that the profiler has yet to count
    volatile int expired;
    volatile int is_paused;
    volatile double limit;
    volatile double worked;  // CPU time of this run
    volatile double started; // by the wall clock; 0 until first needed
    double paused_at;
    WatchdogTimer *timer;
} Watchdog;

// Starts, or starts again, a limit of `seconds` (0: none). Setting `thread` to NULL ends it.
void watchdog_arm(Watchdog *watchdog, lua_State *thread, double seconds);
// No time counts between these two.
void watchdog_pause(Watchdog *watchdog);
void watchdog_resume(Watchdog *watchdog);
// The hook calls this first.
void watchdog_acknowledge(Watchdog *watchdog, lua_State *thread);
bool watchdog_expired(Watchdog *watchdog);
void watchdog_free(Watchdog *watchdog);
