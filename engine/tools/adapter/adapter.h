// A Debug Adapter Protocol server on the standard input and output, for editors. It is written in
// Lua (scripts/adapter), in a state of its own.
//
//     Adapter *adapter = adapter_create(&host);
//     while (adapter_serve(adapter, spare_seconds))
//         ... once it has launched a game, run the ticks that are due, each with adapter_ticked
#pragma once

#include "timeline/timeline.h"

typedef struct Adapter Adapter;

// Its text lasts as long as the adapter.
typedef struct AdapterLaunch {
    const char *program;
    int argument_count;
    const char *const *arguments;
    bool has_seed, is_headless, is_realtime;
    int64_t seed;
} AdapterLaunch;

typedef struct AdapterHost {
    void *context;
    // Opens a game with HISTORY_FULL. If it cannot, it says why in a note.
    bool (*launch)(void *context, const AdapterLaunch *launch);
    // Called only after a launch has succeeded.
    Timeline *(*timeline)(void *context);
} AdapterHost;

// NULL if there is no memory for it.
Adapter *adapter_create(const AdapterHost *host);
// Tells the editor that the game has ended, if it has not yet, and returns the exit status.
int adapter_destroy(Adapter *adapter);

// Answers requests, and works on a search. With neither to do it waits for `seconds` at most. False
// when the session is over.
bool adapter_serve(Adapter *adapter, double seconds);

// For the game's timeline.
TimelineListener adapter_listener(Adapter *adapter);
// Call after each timeline_tick that ran a tick or failed to. It may pause and move the game.
void adapter_ticked(Adapter *adapter);
// Call when the host's timeline is about to be replaced.
void adapter_forget_game(Adapter *adapter);
