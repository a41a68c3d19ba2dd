// Questions about a game's past: which line ran next, and which last changed a value?
//
//     Search *search = search_create(from, &goal);
//     while (search_run(search, timeline, spare_seconds, last_tick) == SEARCH_RUNNING) ...
//     timeline_look(timeline, search_finding(search)->moment, &look, &view, &failure);
//
// A game never waits inside a tick. Each question restores a snapshot, simulates to the place under
// a line hook, copies out its answer, and puts the present back. They need HISTORY_FULL.
#pragma once

#include "sim/debug.h"
#include "timeline/timeline.h"

#define MOMENT_END INT64_MAX

// What failed without leaving a mark on history, and can be tried again from the present.
typedef enum Retry { RETRY_NONE, RETRY_LOAD, RETRY_EVAL, RETRY_REDRAW } Retry;

// A tick here is all that leads to the state of that number: the start or the tick itself, and the
// changes that followed. The one after the last counts too, if it failed.
typedef struct Moment {
    uint64_t tick;
    int64_t stop; // the number of stops before it in that tick, or MOMENT_END
    Retry retry;  // if set, the stops are those of that attempt, and a search stays within it
} Moment;

// The end of what timeline_error is about, or with `of_eval`, of the last console line that failed.
bool timeline_error_moment(const Timeline *timeline, bool of_eval, Moment *moment);

typedef struct StopView {
    Buffer encoded; // see sim_look
    Activity activity;
} StopView;

// With look->keeps_frame, timeline_frame shows what had been drawn by then, while the game stays.
bool timeline_look(Timeline *timeline, Moment moment, const Look *look, StopView *view,
                   Failure *failure);
// Has timeline_frame show whole frames again.
void timeline_end_look(Timeline *timeline);

typedef struct Breakpoint {
    const char *file;
    int line;
    const char *condition; // or NULL
} Breakpoint;

// A search ends at the nearest stop that any of these asks for.
typedef struct Goal {
    bool is_backwards;
    // A step. It ends at a call from the engine, at a line that is at most `line_depth` calls deep,
    // or on returning to one that is at most `return_depth` deep.
    bool is_step, steps_to_physics;
    int line_depth, return_depth;

    const Breakpoint *breakpoints;
    size_t breakpoint_count;

    // The stop that changes one of these subjects (sim/debug.h). Going back for these alone, whole
    // ticks are compared first, so one that leaves a value as it found it is passed over.
    const char *const *watches;
    size_t watch_count;
    bool watches_first_stop; // going forward, a change by the stop that it starts from counts
} Goal;

typedef enum Reason { REASON_STEP, REASON_BREAKPOINT, REASON_CHANGE } Reason;

typedef struct Finding {
    Moment moment;
    Reason reason;
    size_t index;         // of the breakpoint or the watch
    Buffer before, after; // of a change, as from sim_copy_subject
} Finding;

typedef struct Search Search;
typedef enum SearchState { SEARCH_RUNNING, SEARCH_FOUND, SEARCH_EMPTY, SEARCH_FAILED } SearchState;

// Borrows what the goal points to. Destroy the search if history is replaced where it has been.
Search *search_create(Moment from, const Goal *goal);
void search_destroy(Search *search);
// Works for about `seconds`, always on the same timeline. Going forward it is empty once it has
// been through `last_tick`, or all history, and may be run again when there is more.
SearchState search_run(Search *search, Timeline *timeline, double seconds, uint64_t last_tick);
// The tick that it has got to.
uint64_t search_tick(const Search *search);
const Finding *search_finding(const Search *search);
const char *search_problem(const Search *search);

// "physics", "tween", "console" and so on.
const char *activity_name(Activity activity);
