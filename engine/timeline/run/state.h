// The parts of a timeline, for the files of this layer alone.
#pragma once

#include "base/os/writer.h"
#include "script/script.h"
#include "timeline/history/snapshots.h"
#include "timeline/journal/future_input.h"
#include "timeline/journal/marks.h"
#include "timeline/recording/writer.h"

// What the next tick is to do: play, pause, loop or go on live.
typedef struct Transport {
    TimelineMode mode;
    TimelineMode mode_after_fix; // what a good reload makes of TIMELINE_STOPPED
    uint64_t loop_first, loop_last;
    bool is_scrubbing; // a seek has stopped short of `scrub_goal`
    uint64_t scrub_goal;
} Transport;

// What the sim holds: the journal up to `position`, and then `draft`.
typedef struct Playhead {
    bool has_game;
    bool has_started; // a game has, at some time, so there is a frame to show
    Position position;
    Entries draft;       // changes made in the past, which a seek discards
    bool is_frame_stale; // the sim's frame is not of this state
    // The debugger shows what had been drawn by some line, while the game stays at that tick.
    bool shows_partial_frame;
    uint64_t partial_frame_tick;
} Playhead;

// The latest code: the last revision that loaded.
typedef struct LatestCode {
    uint32_t revision;
    bool is_due; // the game has been in the past, and may hold older code
} LatestCode;

typedef struct LiveInput {
    Entries pending;    // for the next tick
    InputState devices; // what the player holds now
    bool is_caught_up;  // the game and `pending` hold what `devices` does
} LiveInput;

// In the order that timeline_error prefers them.
typedef enum Fault { FAULT_LOAD, FAULT_TICK, FAULT_DRAW, FAULT_COUNT } Fault;

typedef struct Faults {
    bool is_set[FAULT_COUNT];
    ScriptError errors[FAULT_COUNT];
    Entries load, eval; // the last change of each sort that failed, for the debugger to try again
} Faults;

typedef struct LastEval {
    EvalResult result;
    ScriptError error; // where result.error points, if it failed
} LastEval;

// Save data on its way to the disk.
typedef struct Saving {
    Writer *writer; // NULL until the first save
    bool is_broken; // the last save failed, and that has been said
} Saving;

// A recording that is written as the game runs.
typedef struct RecordingStream {
    RecordingWriter *writer; // NULL if there is none
    Failure failure;         // why it ended early, or empty
} RecordingStream;

// How far a replay has been compared with its recording.
typedef struct ReplayCheck {
    bool is_on, has_diverged;
    uint64_t entries_checked;
    uint64_t first_in_doubt; // the tick after the last hash that matched
    uint64_t diverged_first, diverged_last;
} ReplayCheck;

// Zero unless the timeline was opened from a recording.
typedef struct Replay {
    Files *files;
    ReplayCheck check;
    bool is_adopted; // see recording_adopt
} Replay;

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
    bool is_tracing;    // `side` is under way
    bool traces_before; // and is leaving out the latest code, to find the paths before the edit
    Buffer origin;      // the snapshot that every trace starts from
    SideSimulation side;
} Ghosts;

struct Timeline {
    TimelineOptions options;
    Sim *sim;

    // The present.
    Transport transport;
    Playhead playhead;
    LatestCode latest;
    LiveInput live_input;
    Buffer present; // a snapshot of it, while the sim is used for something else

    // The past, and the future that was recorded.
    Journal journal;
    FutureInput future_input;
    Marks marks;
    Snapshots snapshots;
    Replay replay;
    Ghosts ghosts;

    // What goes out.
    Faults faults;
    LastEval eval;
    Saving saving;
    RecordingStream stream;
};

static inline bool state_is_replay(const Timeline *timeline) {
    return timeline->replay.files != NULL;
}

// A timeline whose game has not been started. NULL if the sim cannot be created.
Timeline *state_create(const TimelineOptions *options, Failure *failure);

// The first fault that is set, or NULL.
const ScriptError *state_error(const Timeline *timeline);
