// The inside of a timeline, shared by the files of this folder alone.
#pragma once

#include "base/os/writer.h"
#include "script/script.h"
#include "timeline/history/keyframes.h"
#include "timeline/history/waypoints.h"
#include "timeline/marks.h"
#include "timeline/recording/writer.h"

// In the order that timeline_error prefers them.
typedef enum Fault { FAULT_LOAD, FAULT_TICK, FAULT_DRAW, FAULT_COUNT } Fault;

// The recorded input that lies beyond the journal's end, left there by resuming from the past.
typedef struct FutureInput {
    Entries reversed; // the next is the last
    uint64_t end;     // the last tick that it covers
} FutureInput;

// Another stretch of time, simulated a slice at a time in the game's own heap.
typedef struct SideSimulation {
    Journal journal;
    Position position;
    Buffer snapshot; // between slices
} SideSimulation;

typedef struct Ghosts {
    ARRAY(Ghost) items;
    int ticks;
    bool is_stale;      // the paths are not those from the present
    bool is_edited;     // by a reload since they were traced
    bool is_tracing;    // `side_simulation` is under way
    bool traces_before; // and is leaving out today's code, to find the paths before the edit
    Buffer origin;
    SideSimulation side_simulation;
} Ghosts;

// How far a replay has been compared with its recording.
typedef struct ReplayCheck {
    bool is_on, has_diverged;
    uint64_t entries_checked;
    uint64_t first_in_doubt; // the tick after the last hash that matched
    uint64_t diverged_first, diverged_last;
} ReplayCheck;

struct Timeline {
    TimelineOptions options;
    Sim *sim;
    Files *own_files; // of a replay

    TimelineMode mode;
    TimelineMode mode_after_fix;
    uint64_t loop_first, loop_last;
    bool is_scrubbing; // a seek has stopped short of `scrub_goal`
    uint64_t scrub_goal;

    // The sim holds `position` of the journal and then `draft`.
    bool has_game, has_started;
    Position position;
    Entries draft;
    uint32_t today; // the last revision that loaded
    bool needs_today;
    bool is_frame_stale;

    Journal journal;
    FutureInput future_input;
    Marks marks;
    Entries pending; // live input for the next tick
    InputState devices;
    bool is_caught_up; // the game and `pending` hold what `devices` does

    Keyframes keyframes;
    bool wants_keyframe;
    double seconds_since_keyframe, last_tick_seconds; // spent on ticks
    Waypoints waypoints;
    int waypoints_wanted; // how many more may be made for this position
    Buffer scratch;
    Buffer present; // during an side_simulation

    bool has_fault[FAULT_COUNT];
    ScriptError faults[FAULT_COUNT];
    Writer *saver;         // NULL until the first save
    bool is_saving_broken; // the last save failed, and that has been said
    EvalResult eval;
    ScriptError eval_error;

    RecordingWriter *writer;
    Failure recording_writer_failure; // why the stream ended early, or empty
    ReplayCheck replay_check;
    Ghosts ghosts;
};

// timeline.c

// Without starting it.
Timeline *timeline_allocate(const TimelineOptions *options, Failure *failure);
// Stops on the sim's error, and goes back to the last good tick.
void timeline_stop(Timeline *timeline, TimelineMode mode_after_fix);

// output.c: the one place where a game reaches the outside.

typedef enum Delivery {
    DELIVER_NOTHING = 0,
    DELIVER_TEXT = 1,
    DELIVER_QUIT = 2,
    DELIVER_SAVES = 4,
    DELIVER_ALL = DELIVER_TEXT | DELIVER_QUIT | DELIVER_SAVES,
} Delivery;

// Delivers some of the sim's output and drops the rest.
void output_deliver(Timeline *timeline, unsigned delivery);
void output_warn(Timeline *timeline, const char *format, ...) PRINTF_LIKE(2, 3);
// Keeps the sim's error and reports it.
void output_fault(Timeline *timeline, Fault fault);
// Brings the streamed recording, if any, up to the journal.
void output_record(Timeline *timeline);

// playback.c: simulating what a journal holds. Output is left in the sim.

// Applies the changes that follow the position's tick.
void playback_changes(Timeline *timeline, const Journal *journal, Position *position);
// Applies the input, runs a tick, and applies the changes after it. False if the tick failed.
bool playback_tick(Timeline *timeline, const Journal *journal, Position *position);
void playback_diverge(Timeline *timeline, uint64_t first, uint64_t last);

// Sets the present aside, so that the sim can be used for something else until
// side_simulation_leave.
void side_simulation_enter(Timeline *timeline);
void side_simulation_leave(Timeline *timeline);
void side_simulation_free(SideSimulation *side_simulation);

// history.c

uint64_t history_first_tick(const Timeline *timeline);
size_t history_memory(const Timeline *timeline);
// Takes a keyframe if one is due, and keeps history within its budget. Call it before a tick.
void history_keep(Timeline *timeline);
void history_drop_from(Timeline *timeline, uint64_t tick);
// Puts the sim at the last snapshot at or before a tick, or else at the start.
bool history_restore(Timeline *timeline, uint64_t tick, Position *position);
// Moves the game to a tick, dropping the draft. If a tick fails on the way, the game stops there.
void history_travel(Timeline *timeline, uint64_t tick, bool wants_frame);
// The same, but it may stop short when the clock reaches the deadline.
void history_travel_until(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline);
// Keeps a snapshot of the present, which has no draft, for coming back to.
void history_add_waypoint(Timeline *timeline);
// Fills in waypoints behind the present. True while there is more to do.
bool history_prepare(Timeline *timeline, double deadline);

// advance.c: making new history.

// Makes the present the end of history. The draft joins the journal, the input that lay ahead goes
// on the future_input, and the rest of what lay ahead is dropped.
void advance_branch(Timeline *timeline);
// Moves the input from an entry on to the future_input, ahead of what is there.
void advance_fill_future_input(Timeline *timeline, uint64_t first_entry);
void advance_drop_future_input(Timeline *timeline);
uint64_t advance_input_end(const Timeline *timeline);
// Applies a change, and puts it in the journal or the draft. Output is left in the sim.
bool advance_change(Timeline *timeline, const Event *event);
bool advance_tick(Timeline *timeline);
// Adds a hash to the journal, if the game is at its end.
void advance_add_hash(Timeline *timeline);

// ghosts.c

// Starts tracing from the present.
void ghosts_begin(Timeline *timeline);
// True while there is more to do.
bool ghosts_trace(Timeline *timeline, double deadline);
void ghosts_free(Ghosts *ghosts);
