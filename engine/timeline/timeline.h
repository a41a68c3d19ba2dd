// A game and its past. The window, headless runs, replays and tests all drive a game through this.
//
//     Timeline *timeline = timeline_create(&options, &failure);
//     for (each frame) {
//         for (each event) timeline_apply(timeline, &event);
//         for (each tick that is due) timeline_tick(timeline);
//         render(timeline_frame(timeline), timeline_previous_frame(timeline));
//         timeline_work(timeline, spare_seconds);
//     }
//
// Tick T names the state after T ticks and the changes (reloads, evals, restarts) that followed.
// Input is held back until the next tick runs.
//
// There are two ways forward from the past. Playing repeats history, reloads included. Resuming
// applies the latest code, which is the last revision that loaded, and replaces what came after.
// Until then a change made in the past is a draft: it shows at once, and a seek discards it.
#pragma once

#include "sim/sim.h"

typedef struct Timeline Timeline;

typedef enum TimelineMode {
    TIMELINE_LIVE,     // new ticks, with new input
    TIMELINE_RESUMING, // new ticks, with the recorded input; live when that runs out
    TIMELINE_LOOPING,  // resuming one span, again and again
    TIMELINE_PLAYING,  // history as it was; paused at its end
    TIMELINE_PAUSED,
    TIMELINE_STOPPED, // by an error, at the last good tick; the next good reload carries on
} TimelineMode;

typedef enum History {
    HISTORY_FULL,    // journal and keyframes: rewind, and recovery from errors
    HISTORY_JOURNAL, // enough to save a recording. A failed tick leaves no game to read
    HISTORY_NONE,    // the same, but a recording can only be streamed from the start
} History;

// Any of these may be NULL. None is called for what is simulated again by a seek, a ghost or a
// clip, and none may call a function that changes the timeline.
typedef struct TimelineListener {
    void *context;
    void (*print)(void *context, const char *text, size_t size);
    // The sim's notes, and the timeline's own: a save or a recording that could not be written, a
    // replay that is cut short, is from another version, or diverges.
    void (*note)(void *context, NoteKind kind, const char *text);
    // A start, tick, reload, restart or redraw has failed. Evals are left to their caller.
    void (*error)(void *context, const ScriptError *error);
    void (*quit)(void *context, int status);
} TimelineListener;

#define TIMELINE_DEFAULT_BUDGET ((size_t)256 << 20)

typedef struct TimelineOptions {
    SimOptions sim; // save data is written only if sim.save_folder is set
    TimelineListener listener;
    History history;
    size_t budget; // bytes for journal and keyframes; zero for the default
    bool drawing;  // see timeline_set_drawing
    // Input comes from a script and not from devices: any input makes the game live, and what is
    // held goes back in time with the game.
    bool is_scripted;
} TimelineOptions;

// Starts the game, live. If the scene fails to start the timeline is stopped, without a game, and
// tries again at each reload or restart. NULL only if the sim cannot be created.
Timeline *timeline_create(const TimelineOptions *options, Failure *failure);
void timeline_destroy(Timeline *timeline);
// Save data is written in the background. This waits until it all is, as timeline_destroy does.
void timeline_finish_saving(Timeline *timeline);

// The one way in for everything from outside. Returns false if a change failed, which leaves the
// game as it was. Give a reload or a restart files_revision(files).
//
// Send input in every mode: the game gets it while live, and otherwise catches up with what is held
// when it goes live. A restart goes live, from any mode.
bool timeline_apply(Timeline *timeline, const Event *event);

typedef struct EvalResult {
    Buffer values, text;      // as SimOutput's results and results_text
    const ScriptError *error; // NULL if it succeeded
} EvalResult;
// Of the last EVENT_EVAL.
const EvalResult *timeline_eval_result(const Timeline *timeline);

// Runs one tick as the mode says. False if none was completed: paused, stopped, or it failed.
bool timeline_tick(Timeline *timeline);
// Spends about `seconds` at most on ghosts, and on making the next steps backwards quick. Returns
// at once when there is nothing to do, and true while there is more.
bool timeline_work(Timeline *timeline, double seconds);

// Moving in time. Ticks out of range are clamped, and without a game these do nothing.

// For any mode but stopped and looping. Going live discards the recorded input that lies ahead.
// Leaving the stopped mode tries the failed tick again, with the input that it had.
void timeline_set_mode(Timeline *timeline, TimelineMode mode);
// Pauses at a tick of history, with the code of that time. Needs HISTORY_FULL.
void timeline_seek(Timeline *timeline, uint64_t tick);
// As timeline_seek, but one that is long, as into the far end of a replay, pauses on the way after
// `seconds`. timeline_work takes it further, until anything else moves or changes the game.
void timeline_scrub(Timeline *timeline, uint64_t tick, double seconds);
// Runs one tick and pauses: of history if there is more and no draft, or else a new one.
bool timeline_step(Timeline *timeline);
// Repeats the ticks after `first` up to `last` with the recorded input and the latest code.
void timeline_loop(Timeline *timeline, uint64_t first, uint64_t last);
// Starts again with the same seed and the latest files, and resumes with all the recorded input. If
// that start fails, or the oldest input has been forgotten, nothing changes.
bool timeline_rerun(Timeline *timeline);

// Reading.

typedef struct TimelineStatus {
    TimelineMode mode;
    bool has_game; // whether the functions under "Reading a game" in sim.h may be called
    bool has_draft;
    bool is_tracing; // the ghosts are not yet whole
    uint64_t tick;
    uint64_t first_tick, last_tick; // the range of a seek
    uint64_t input_end;             // recorded input reaches this far; at least last_tick
    uint64_t loop_first, loop_last;
    uint32_t start_revision;  // the files that history begins with; a rerun replaces it all
    size_t memory, keyframes; // of history
    uint32_t latest_revision; // of the files: the last that loaded
    bool is_replay;
    // A replay that differs from its recording does so first within these ticks.
    bool has_diverged;
    uint64_t diverged_first, diverged_last;
} TimelineStatus;

TimelineStatus timeline_status(const Timeline *timeline);
// For reading only: hash, config, stats, voices, files.
Sim *timeline_sim(const Timeline *timeline);
// What stopped the game, or why the last reload or redraw failed; NULL when all is well.
const ScriptError *timeline_error(const Timeline *timeline);

// Whether ticks make frames. Either way timeline_frame is right, but without it has to redraw.
void timeline_set_drawing(Timeline *timeline, bool wanted);
// The frame of the present tick, drawn again first if a change has outdated it. NULL if no game has
// ever started. Valid until the timeline next changes.
const DrawList *timeline_frame(Timeline *timeline);
// The frame to interpolate from, or NULL.
const DrawList *timeline_previous_frame(const Timeline *timeline);

typedef enum MarkFlag {
    MARK_INPUT = 1, // a key or button went down
    MARK_RELOAD = 2,
    MARK_EVAL = 4,
    MARK_RESTART = 8,
    MARK_ERROR = 16,
} MarkFlag;

typedef struct Mark {
    uint64_t tick;
    unsigned flags;
} Mark;

// In order of tick, one at most for each.
const Mark *timeline_marks(const Timeline *timeline, size_t *count);

// Ghosts: where bodies will go under the latest code and the recorded input. timeline_work traces
// them from the present while paused, and from the start of a loop; again after each change or
// seek.

enum { GHOST_LIMIT = 64, GHOST_TICK_LIMIT = 3600 };

typedef struct GhostPath {
    uint64_t first_tick;
    ARRAY(Vec2) points;   // one a tick, until the body is gone or a tick fails
    ARRAY(double) angles; // one for each point
} GhostPath;

typedef struct Ghost {
    uint64_t body;          // its id, or that of a watched vec; see sim/watch.h
    GhostPath path, before; // `before` is the path before the last reload, if it is known
} Ghost;

// Replaces the chosen bodies; a count of zero chooses none. The same choice again costs nothing.
void timeline_set_ghosts(Timeline *timeline, const uint64_t *bodies, size_t count, int ticks);
const Ghost *timeline_ghosts(const Timeline *timeline, size_t *count);

// Clips: the frames of a span of history, made a few at a time while the game plays on. A clip
// keeps what it needs, so later rewinds do not affect it. Destroy it before its timeline.

typedef struct Clip Clip;
typedef void ClipFrameFunction(void *context, uint64_t tick, const DrawList *frame);

// Of every `stride`th tick after `first`, up to `last`. NULL without a game or HISTORY_FULL.
Clip *clip_create(Timeline *timeline, uint64_t first, uint64_t last, int stride);
void clip_destroy(Clip *clip);
// Hands over frames for about `seconds`, the time spent in `receive` included. True while there are
// more. `receive` may not use the timeline.
bool clip_run(Clip *clip, double seconds, ClipFrameFunction *receive, void *context);
