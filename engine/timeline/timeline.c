// The modes, and the way in for events.
#include "base/os/clock.h"
#include "sim/debug.h"
#include "timeline/recording.h"
#include "timeline/run/advance.h"
#include "timeline/run/ghosts.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"
#include "timeline/run/retention.h"
#include "timeline/run/seek.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static uint64_t clamp_tick(uint64_t tick, uint64_t low, uint64_t high) {
    return tick < low ? low : (tick > high ? high : tick);
}

static bool can_seek(const Timeline *timeline) {
    return timeline->playhead.has_game && timeline->options.history == HISTORY_FULL;
}

static bool is_still(const Timeline *timeline) {
    TimelineMode mode = timeline->transport.mode;
    return mode == TIMELINE_PAUSED || mode == TIMELINE_STOPPED;
}

static uint64_t input_end(const Timeline *timeline) {
    return future_input_end(&timeline->future_input, &timeline->journal);
}

static void clear_faults(Timeline *timeline) {
    memset(timeline->faults.is_set, 0, sizeof timeline->faults.is_set);
}

// Begins history again, for a sim that has just been given sim_start.
static void reset_history(Timeline *timeline, uint32_t revision) {
    journal_free(&timeline->journal);
    timeline->journal.start_revision = revision;
    if (timeline->stream.writer) recording_writer_restart(timeline->stream.writer);
    snapshots_drop_from(&timeline->snapshots, 0);
    marks_remove(&timeline->marks, 0, UINT64_MAX, MARKS_OF_AUTHOR);

    Playhead *playhead = &timeline->playhead;
    playhead->position = (Position){0};
    playhead->is_frame_stale = true;
    entries_truncate(&playhead->draft, 0);

    entries_truncate(&timeline->live_input.pending, 0);
    timeline->live_input.is_caught_up = false;
    timeline->latest.revision = revision;
    timeline->replay.check.is_on = false;
    timeline->ghosts.is_stale = true;
    clear_faults(timeline);
    output_record(timeline);

    // The first copy is the slowest, since it goes to fresh pages. Here it is part of loading.
    if (playhead->has_game) retention_update(timeline);
}

static bool start(Timeline *timeline, uint32_t revision) {
    bool has_game = sim_start(timeline->sim, revision);
    timeline->playhead.has_game = has_game;
    timeline->playhead.has_started |= has_game;
    timeline->transport.mode = has_game ? TIMELINE_LIVE : TIMELINE_STOPPED;

    reset_history(timeline, revision);
    advance_drop_future_input(timeline);

    output_deliver(timeline, has_game ? DELIVER_ALL : DELIVER_TEXT);
    if (!has_game) output_fault(timeline, FAULT_LOAD);
    return has_game;
}

Timeline *timeline_create(const TimelineOptions *options, Failure *failure) {
    Timeline *timeline = state_create(options, failure);
    if (timeline) start(timeline, files_revision(options->sim.files));
    return timeline;
}

void timeline_destroy(Timeline *timeline) {
    if (!timeline) return;

    output_finish_saving(timeline);
    writer_destroy(timeline->saving.writer);
    Failure failure;
    if (timeline->stream.writer && !recording_finish(timeline, &failure))
        output_warn(timeline, "the recording is incomplete: %s", failure.message);

    entries_free(&timeline->playhead.draft);
    entries_free(&timeline->live_input.pending);
    entries_free(&timeline->faults.load);
    entries_free(&timeline->faults.eval);
    buffer_free(&timeline->present);
    journal_free(&timeline->journal);
    entries_free(&timeline->future_input.reversed);
    free(timeline->marks.items);
    snapshots_free(&timeline->snapshots);
    ghosts_free(&timeline->ghosts);
    buffer_free(&timeline->eval.result.values);
    buffer_free(&timeline->eval.result.text);

    // The sim borrows the files.
    sim_destroy(timeline->sim);
    files_destroy(timeline->replay.files);
    free(timeline);
}

void timeline_finish_saving(Timeline *timeline) {
    output_finish_saving(timeline);
}

static void apply_input(Timeline *timeline, const Event *event) {
    LiveInput *live = &timeline->live_input;
    if (!timeline->options.is_scripted) {
        input_apply(&live->devices, event);
        if (timeline->transport.mode != TIMELINE_LIVE) {
            live->is_caught_up = false;
            return;
        }
    }
    if (event->pad < 0 || event->pad >= PAD_COUNT) return;

    // A mouse may report a thousand times a second, and a tick sees only where it ended up.
    size_t count = live->pending.count;
    bool follows_move = count > 0 && live->pending.items[count - 1].event.type == EVENT_MOUSE;
    if (event->type == EVENT_MOUSE && follows_move) entries_truncate(&live->pending, count - 1);

    entries_add_event(&live->pending, 0, event);
}

static void copy_buffer(Buffer *copy, const Buffer *original) {
    buffer_clear(copy);
    if (original->size > 0) buffer_append(copy, original->data, original->size);
}

static bool apply_eval(Timeline *timeline, const Event *event) {
    EvalResult *result = &timeline->eval.result;
    buffer_clear(&result->values);
    buffer_clear(&result->text);
    result->error = &timeline->eval.error;

    if (!timeline->playhead.has_game) {
        timeline->eval.error = (ScriptError){.message = "the game is not running"};
    } else if (!advance_change(timeline, event)) {
        timeline->eval.error = *sim_error(timeline->sim);
    } else {
        copy_buffer(&result->values, &sim_output(timeline->sim)->results);
        copy_buffer(&result->text, &sim_output(timeline->sim)->results_text);
        result->error = NULL;
    }
    return !result->error;
}

// A reload or a restart.
static bool apply_load(Timeline *timeline, const Event *event) {
    // Without a game either one is a fresh start. A restart that carries text then goes on to
    // deliver it.
    if (!timeline->playhead.has_game) {
        if (!start(timeline, event->revision)) return false;
        if (event->type == EVENT_RELOAD || !event->text) return true;
    }

    if (!advance_change(timeline, event)) {
        output_deliver(timeline, DELIVER_TEXT);
        output_fault(timeline, FAULT_LOAD);
        return false;
    }

    Transport *transport = &timeline->transport;
    timeline->latest.revision = event->revision;
    timeline->ghosts.is_edited = true;
    clear_faults(timeline);
    if (transport->mode == TIMELINE_STOPPED) transport->mode = transport->mode_after_fix;

    if (event->type == EVENT_RESTART) {
        advance_branch(timeline);
        advance_drop_future_input(timeline);
        transport->mode = TIMELINE_LIVE;
        timeline->live_input.is_caught_up = false;
    }
    return true;
}

bool timeline_apply(Timeline *timeline, const Event *event) {
    if (event_is_input(event)) {
        apply_input(timeline, event);
        return true;
    }

    Transport *transport = &timeline->transport;
    transport->is_scrubbing = false;
    bool succeeded =
        event->type == EVENT_EVAL ? apply_eval(timeline, event) : apply_load(timeline, event);

    // History cannot play on from a game that has been changed.
    if (succeeded && transport->mode == TIMELINE_PLAYING) transport->mode = TIMELINE_PAUSED;
    if (succeeded) timeline->ghosts.is_stale = true;

    // A draft, or a pass of a loop, may yet be undone, so it can neither save nor quit.
    bool is_final =
        succeeded && timeline->playhead.draft.count == 0 && transport->mode != TIMELINE_LOOPING;
    output_record(timeline);
    output_deliver(timeline, is_final ? DELIVER_ALL : DELIVER_TEXT);
    return succeeded;
}

const EvalResult *timeline_eval_result(const Timeline *timeline) {
    return &timeline->eval.result;
}

static bool has_more_history(const Timeline *timeline) {
    return timeline->playhead.position.tick <
           timeline->journal.last_tick + timeline->journal.has_failed;
}

static bool play_tick(Timeline *timeline) {
    Transport *transport = &timeline->transport;
    Position *position = &timeline->playhead.position;

    // A draft is no part of history. Seeking to where the game stands undoes it.
    if (timeline->playhead.draft.count > 0) seek_to(timeline, position->tick, false);
    if (transport->mode == TIMELINE_STOPPED) return false;
    if (!has_more_history(timeline)) {
        transport->mode = TIMELINE_PAUSED;
        return false;
    }

    retention_update(timeline);
    timeline->latest.is_due = true;
    timeline->live_input.is_caught_up = false;
    if (!playback_tick(timeline, &timeline->journal, position)) {
        seek_recover(timeline, TIMELINE_RESUMING);
        return false;
    }

    // The tick that failed then has passed now, as one that ran out of time may.
    if (position->tick > timeline->journal.last_tick) {
        transport->mode = TIMELINE_PAUSED;
        seek_to(timeline, timeline->journal.last_tick, false);
        return false;
    }

    output_deliver(timeline, DELIVER_TEXT | (state_is_replay(timeline) ? DELIVER_QUIT : 0));
    if (!has_more_history(timeline)) transport->mode = TIMELINE_PAUSED;
    return true;
}

static void begin_pass(Timeline *timeline) {
    seek_to(timeline, timeline->transport.loop_first, false);
    if (timeline->transport.mode == TIMELINE_STOPPED) return;
    seek_add_waypoint(timeline, timeline->playhead.position);
    if (timeline->ghosts.is_stale) ghosts_begin(timeline);
}

bool timeline_tick(Timeline *timeline) {
    const Transport *transport = &timeline->transport;
    bool is_past_loop = timeline->playhead.position.tick >= transport->loop_last;
    if (transport->mode == TIMELINE_LOOPING && is_past_loop) begin_pass(timeline);
    if (is_still(timeline)) return false;

    timeline->faults.is_set[FAULT_DRAW] = false;
    timeline->snapshots.waypoints_wanted = WAYPOINT_LIMIT;
    if (transport->mode != TIMELINE_LOOPING) timeline->ghosts.is_stale = true;

    return transport->mode == TIMELINE_PLAYING ? play_tick(timeline) : advance_tick(timeline);
}

bool timeline_work(Timeline *timeline, double seconds) {
    if (!can_seek(timeline)) return false;

    const Transport *transport = &timeline->transport;
    if (transport->is_scrubbing) {
        timeline_scrub(timeline, transport->scrub_goal, seconds);
        return true;
    }

    double deadline = clock_now() + seconds;
    if (transport->mode == TIMELINE_LOOPING) return ghosts_trace(timeline, deadline);
    if (!is_still(timeline)) return false;

    // The waypoints go first: a late ghost is less noticed than a rewind that stutters.
    bool has_more = seek_prepare(timeline, deadline);
    if (timeline->ghosts.is_stale) ghosts_begin(timeline);
    if (has_more && clock_now() >= deadline) return true;
    return ghosts_trace(timeline, deadline) || has_more;
}

void timeline_set_mode(Timeline *timeline, TimelineMode mode) {
    assert(mode != TIMELINE_STOPPED && mode != TIMELINE_LOOPING);
    if (!timeline->playhead.has_game) return;
    timeline->transport.is_scrubbing = false;

    if (mode == TIMELINE_RESUMING && timeline->playhead.position.tick >= input_end(timeline))
        mode = TIMELINE_LIVE;
    if (mode != TIMELINE_PAUSED) timeline->faults.is_set[FAULT_TICK] = false;

    // While recorded input plays, the devices wait.
    bool plays_recorded_input = mode != TIMELINE_LIVE && mode != TIMELINE_PAUSED;
    if (plays_recorded_input && !timeline->options.is_scripted) {
        entries_truncate(&timeline->live_input.pending, 0);
        timeline->live_input.is_caught_up = false;
    }

    timeline->transport.mode = mode;
}

void timeline_seek(Timeline *timeline, uint64_t tick) {
    timeline_scrub(timeline, tick, INFINITY);
}

void timeline_scrub(Timeline *timeline, uint64_t tick, double seconds) {
    if (!can_seek(timeline)) return;
    tick = clamp_tick(tick, retention_first_tick(timeline), timeline->journal.last_tick);

    Transport *transport = &timeline->transport;
    const Position *position = &timeline->playhead.position;
    transport->mode = TIMELINE_PAUSED;
    transport->is_scrubbing = false;
    if (tick == position->tick) return;

    entries_truncate(&timeline->live_input.pending, 0);
    timeline->faults.is_set[FAULT_DRAW] = false;
    timeline->ghosts.is_stale = true;
    seek_until(timeline, tick, true, clock_now() + seconds);

    transport->is_scrubbing = transport->mode == TIMELINE_PAUSED && position->tick != tick;
    transport->scrub_goal = tick;
}

bool timeline_step(Timeline *timeline) {
    bool is_history = timeline->playhead.position.tick < timeline->journal.last_tick &&
                      timeline->playhead.draft.count == 0;
    timeline_set_mode(timeline, is_history ? TIMELINE_PLAYING : TIMELINE_RESUMING);
    bool has_run = timeline_tick(timeline);

    if (timeline->transport.mode == TIMELINE_STOPPED)
        timeline->transport.mode_after_fix = TIMELINE_PAUSED;
    else
        timeline->transport.mode = TIMELINE_PAUSED;
    return has_run;
}

void timeline_loop(Timeline *timeline, uint64_t first, uint64_t last) {
    if (!can_seek(timeline)) return;
    first = clamp_tick(first, retention_first_tick(timeline), timeline->journal.last_tick);
    last = clamp_tick(last, first, input_end(timeline));

    timeline->transport.loop_first = first;
    timeline->transport.loop_last = last > first ? last : first + 1;
    timeline->transport.mode = TIMELINE_LOOPING;

    timeline->faults.is_set[FAULT_TICK] = false;
    timeline->ghosts.is_stale = true;
    entries_truncate(&timeline->live_input.pending, 0);
    begin_pass(timeline);
}

bool timeline_rerun(Timeline *timeline) {
    uint32_t revision = files_revision(timeline->options.sim.files);
    if (!timeline->playhead.has_game) return start(timeline, revision);
    if (timeline->journal.first.tick > 0 || timeline->options.history == HISTORY_NONE) {
        output_warn(timeline, "the start of this run is no longer in its history");
        return false;
    }

    sim_save(timeline->sim, &timeline->present);
    if (!sim_start(timeline->sim, revision)) {
        output_deliver(timeline, DELIVER_TEXT);
        output_fault(timeline, FAULT_LOAD);
        sim_restore(timeline->sim, timeline->present.data, timeline->present.size);
        return false;
    }

    future_input_fill(&timeline->future_input, &timeline->journal, 0);
    reset_history(timeline, revision);
    timeline_set_mode(timeline, TIMELINE_RESUMING);
    output_deliver(timeline, DELIVER_ALL);
    return true;
}

TimelineStatus timeline_status(const Timeline *timeline) {
    return (TimelineStatus){
        .mode = timeline->transport.mode,
        .has_game = timeline->playhead.has_game,
        .has_draft = timeline->playhead.draft.count > 0,
        .is_tracing = timeline->ghosts.items.count > 0 &&
                      (timeline->ghosts.is_tracing || timeline->ghosts.is_stale),
        .tick = timeline->playhead.position.tick,
        .first_tick = retention_first_tick(timeline),
        .last_tick = timeline->journal.last_tick,
        .input_end = input_end(timeline),
        .loop_first = timeline->transport.loop_first,
        .loop_last = timeline->transport.loop_last,
        .start_revision = timeline->journal.start_revision,
        .memory = retention_memory(timeline),
        .keyframes = keyframes_count(&timeline->snapshots.keyframes),
        .latest_revision = timeline->latest.revision,
        .is_replay = state_is_replay(timeline) && !timeline->replay.is_adopted,
        .has_diverged = timeline->replay.check.has_diverged,
        .diverged_first = timeline->replay.check.diverged_first,
        .diverged_last = timeline->replay.check.diverged_last,
    };
}

Sim *timeline_sim(const Timeline *timeline) {
    return timeline->sim;
}

const ScriptError *timeline_error(const Timeline *timeline) {
    return state_error(timeline);
}

void timeline_set_drawing(Timeline *timeline, bool wanted) {
    timeline->options.drawing = wanted;
    sim_set_drawing(timeline->sim, wanted);
}

// An error here is not reported on top of a failed tick's, which is likely to be its cause.
static void redraw(Timeline *timeline) {
    timeline->playhead.is_frame_stale = false;
    timeline->faults.is_set[FAULT_DRAW] = false;

    sim_set_drawing(timeline->sim, true);
    if (!sim_redraw(timeline->sim) && !timeline->faults.is_set[FAULT_TICK])
        output_fault(timeline, FAULT_DRAW);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
    output_deliver(timeline, DELIVER_NOTHING);
}

const DrawList *timeline_frame(Timeline *timeline) {
    const Playhead *playhead = &timeline->playhead;
    bool is_looking = playhead->shows_partial_frame && is_still(timeline) &&
                      playhead->partial_frame_tick == playhead->position.tick;
    if (is_looking && sim_partial_frame(timeline->sim)) return sim_partial_frame(timeline->sim);

    if (playhead->has_game && playhead->is_frame_stale) redraw(timeline);
    return playhead->has_started ? sim_frame(timeline->sim) : NULL;
}

const DrawList *timeline_previous_frame(const Timeline *timeline) {
    if (is_still(timeline) || timeline->playhead.is_frame_stale) return NULL;
    return sim_previous_frame(timeline->sim);
}

const Mark *timeline_marks(const Timeline *timeline, size_t *count) {
    *count = timeline->marks.count;
    return timeline->marks.items;
}

void timeline_set_ghosts(Timeline *timeline, const uint64_t *bodies, size_t count, int ticks) {
    ghosts_choose(&timeline->ghosts, bodies, count, ticks);
}

const Ghost *timeline_ghosts(const Timeline *timeline, size_t *count) {
    *count = timeline->ghosts.items.count;
    return timeline->ghosts.items.items;
}
