// Tracing a game: hearing of each line that it runs, and looking at it there.
//
// All of this spoils the heap, and so is for simulating again what a snapshot will undo.
#pragma once

#include "sim/inspect.h"

// What the engine is busy with, whether or not it has called the scene's code to do it.
typedef enum Activity {
    ACTIVITY_TICK, // any part of one that is not named below
    ACTIVITY_INPUT,
    ACTIVITY_DRAG,
    ACTIVITY_TWEEN,
    ACTIVITY_LIFETIME,
    ACTIVITY_PHYSICS,
    ACTIVITY_BREAK, // of the joints that the step has overloaded
    ACTIVITY_CAMERA,
    ACTIVITY_DRAW,
    ACTIVITY_START,
    ACTIVITY_RELOAD,
    ACTIVITY_CONSOLE,
    ACTIVITY_COUNT,
} Activity;

typedef enum StopKind {
    STOP_ENTER, // the first three are as in ScriptEvent
    STOP_LINE,
    STOP_RETURN,
    STOP_ENGINE, // the engine is about to go on with its activity
} StopKind;

// A point at which a debugger can look. It answers for all that happens until the next.
typedef struct Stop {
    StopKind kind;
    Activity activity;
    const char *file; // NULL for the engine's
    int line;
    bool has_variables; // false while a file is loading, when its locals cannot be found by name
} Stop;

// Returning false abandons the run, which then fails.
typedef bool StopVisitor(void *context, const Stop *stop);

// Has the next start, tick or change traced, which begins with that activity. NULL ends tracing.
void sim_trace(Sim *sim, Activity activity, StopVisitor *visit, void *context);
// The scene's part of sim_redraw, without the snapshot, so that it can be traced too.
bool sim_draw_again(Sim *sim);

// The rest may be called from a visitor, or between ticks. A subject is a Lua expression, or
// SUBJECT_PATH and then a path (sim/inspect.h). One that cannot be evaluated counts as nil.

#define SUBJECT_PATH '@'

// The number of the scene's calls in progress.
int sim_depth(Sim *sim);
// Whether a condition holds among the innermost call's variables. It does if it fails, so that the
// mistake is seen.
bool sim_condition_holds(Sim *sim, const char *condition);
// False, with the reason, if a subject cannot be evaluated. This one leaves the heap as it was.
bool sim_check_subject(Sim *sim, const char *subject, Failure *failure);
// Hashes a subject's value: a table by its contents, a few levels down, and a function by which it
// is. False if that has met a limit, which breaks the sim.
bool sim_hash_subject(Sim *sim, const char *subject, uint64_t *hash);
// Between ticks: for how many of the latest its hash is sure to have stayed as it is, unless a
// reload or a console line came among them or just before. It may be fewer than the truth, even 0.
// False as above.
bool sim_subject_quiet_ticks(Sim *sim, const char *subject, uint64_t *ticks);
// Replaces `out` with two encoded values (sim/value.h): a subject as text, and if it can be,
// itself.
void sim_copy_subject(Sim *sim, const char *subject, Buffer *out);

typedef struct Look {
    const InspectQuery *queries;
    size_t count;
    const char *touching; // at the physics: a subject, for what its body touches in that step
    bool keeps_frame;     // for sim_partial_frame
} Look;

// Replaces `view` with an encoded View, as scripts/debugger/native.d.lua describes it. The run
// cannot go on afterwards.
bool sim_look(Sim *sim, const Look *look, Buffer *view, Failure *failure);
// What had been drawn by the last look that kept its frame. NULL unless that was while drawing.
const DrawList *sim_partial_frame(const Sim *sim);
