// Simulating history again a tick at a time, and numbering the stops on the way.
#pragma once

#include "timeline/debugger.h"
#include "timeline/run/state.h"

// Returning false ends the tick there. The last stop of one that succeeds is MOMENT_END.
typedef bool RetraceVisitor(void *context, const Stop *stop, int64_t number);

typedef struct Retrace {
    Timeline *timeline;
    Position position;
    uint64_t next_tick;
    Retry retry;
    bool with_draft;

    // Of the tick in progress.
    RetraceVisitor *visit;
    void *context;
    bool by_line;
    int64_t stops, stop_limit; // those so far, with the one that is being visited
    uint32_t check;            // sim_check, before the changes
    bool is_cut;               // by the visitor or the limit
} Retrace;

// The range of ticks that can be retraced. It is empty if the first is above the last.
uint64_t retrace_first_tick(const Timeline *timeline);
uint64_t retrace_last_tick(const Timeline *timeline);
// How many of the `most` ticks up to `tick` are plain play: no reload, console line or restart from
// outside came after one of them, or just before. The tick before them can still be retraced.
uint64_t retrace_plain_ticks(const Timeline *timeline, uint64_t tick, uint64_t most);
// Whether the next tick is one that is known to fail.
bool retrace_expects_failure(const Retrace *retrace);

// The sim may be used only between these two, which put the present back.
void retrace_enter(Timeline *timeline);
void retrace_leave(Timeline *timeline);

// Puts the sim where `tick` is the next, or as shortly before that as a snapshot allows.
void retrace_rewind(Retrace *retrace, uint64_t tick);
// Runs the next tick, and returns whether it reached its end. `visit` may be NULL. Without
// `by_line` it hears only of the stops before the tick and each change, and of the end.
bool retrace_tick(Retrace *retrace, RetraceVisitor *visit, void *context, bool by_line);
