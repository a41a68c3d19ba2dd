// The modes, and the way in for events.
#include "base/os/clock.h"
#include "timeline/recording.h"
#include "timeline/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static uint64_t clamp_tick(uint64_t tick, uint64_t low, uint64_t high) {
    return tick < low ? low : (tick > high ? high : tick);
}

static bool can_seek(const Timeline *timeline) {
    return timeline->has_game && timeline->options.history == HISTORY_FULL;
}

Timeline *timeline_allocate(const TimelineOptions *options, Failure *failure) {
    Sim *sim = sim_create(&options->sim, failure);
    if (!sim) return NULL;
    Timeline *timeline = memory_zeroed(sizeof *timeline);
    timeline->sim = sim;
    timeline->options = *options;
    timeline->options.sim = *sim_options(sim);
    if (options->budget == 0) timeline->options.budget = TIMELINE_DEFAULT_BUDGET;
    sim_set_drawing(sim, options->drawing);
    return timeline;
}

static void clear_faults(Timeline *timeline) {
    memset(timeline->has_fault, 0, sizeof timeline->has_fault);
}

// Begins history again, for a sim that has just been given sim_start.
static void reset_history(Timeline *timeline, uint32_t revision) {
    journal_free(&timeline->journal);
    timeline->journal.start_revision = revision;
    if (timeline->writer) recording_writer_restart(timeline->writer);
    history_drop_from(timeline, 0);
    marks_remove(&timeline->marks, 0, UINT64_MAX, MARK_RELOAD | MARK_EVAL | MARK_ERROR);
    entries_truncate(&timeline->draft, 0);
    entries_truncate(&timeline->pending, 0);
    clear_faults(timeline);
    timeline->position = (Position){0};
    timeline->today = revision;
    timeline->replay_check.is_on = timeline->is_caught_up = false;
    timeline->is_frame_stale = timeline->ghosts.is_stale = true;
    output_record(timeline);
    // The first copy is the slowest, since it goes to fresh pages. Here it is part of loading.
    if (timeline->has_game) history_keep(timeline);
}

static bool start(Timeline *timeline, uint32_t revision) {
    timeline->has_game = sim_start(timeline->sim, revision);
    timeline->has_started |= timeline->has_game;
    timeline->mode = timeline->has_game ? TIMELINE_LIVE : TIMELINE_STOPPED;
    reset_history(timeline, revision);
    advance_drop_future_input(timeline);
    output_deliver(timeline, timeline->has_game ? DELIVER_ALL : DELIVER_TEXT);
    if (!timeline->has_game) output_fault(timeline, FAULT_LOAD);
    return timeline->has_game;
}

Timeline *timeline_create(const TimelineOptions *options, Failure *failure) {
    Timeline *timeline = timeline_allocate(options, failure);
    if (timeline) start(timeline, files_revision(options->sim.files));
    return timeline;
}

void timeline_destroy(Timeline *timeline) {
    if (!timeline) return;
    timeline_finish_saving(timeline);
    writer_destroy(timeline->saver);
    Failure failure;
    if (timeline->writer && !recording_finish(timeline, &failure))
        output_warn(timeline, "the recording is incomplete: %s", failure.message);
    ghosts_free(&timeline->ghosts);
    keyframes_free(&timeline->keyframes);
    waypoints_drop_from(&timeline->waypoints, 0);
    journal_free(&timeline->journal);
    entries_free(&timeline->future_input.reversed);
    entries_free(&timeline->draft);
    entries_free(&timeline->pending);
    free(timeline->marks.items);
    buffer_free(&timeline->scratch);
    buffer_free(&timeline->present);
    buffer_free(&timeline->eval.values);
    buffer_free(&timeline->eval.text);
    sim_destroy(timeline->sim);
    files_destroy(timeline->own_files);
    free(timeline);
}

void timeline_stop(Timeline *timeline, TimelineMode mode_after_fix) {
    output_deliver(timeline, DELIVER_TEXT);
    output_fault(timeline, FAULT_TICK);
    timeline->mode = TIMELINE_STOPPED;
    timeline->mode_after_fix = mode_after_fix;
    timeline->has_game = false;
    if (timeline->options.history != HISTORY_FULL) return;
    // The failed tick left the frame alone, and drawing it again might fail the same way.
    bool was_frame_stale = timeline->is_frame_stale;
    history_travel(timeline, timeline->position.tick, false);
    timeline->is_frame_stale = was_frame_stale;
}

static void apply_input(Timeline *timeline, const Event *event) {
    if (!timeline->options.is_scripted) {
        input_apply(&timeline->devices, event);
        if (timeline->mode != TIMELINE_LIVE) {
            timeline->is_caught_up = false;
            return;
        }
    }
    if (event->pad < 0 || event->pad >= PAD_COUNT) return;
    // A mouse may report a thousand times a second, and a tick sees only where it ended up.
    Entries *pending = &timeline->pending;
    if (event->type == EVENT_MOUSE && pending->count > 0 &&
        pending->items[pending->count - 1].event.type == EVENT_MOUSE)
        entries_truncate(pending, pending->count - 1);
    entries_add_event(pending, 0, event);
}

static void copy_buffer(Buffer *copy, const Buffer *original) {
    buffer_clear(copy);
    if (original->size > 0) buffer_append(copy, original->data, original->size);
}

static bool apply_eval(Timeline *timeline, const Event *event) {
    EvalResult *result = &timeline->eval;
    buffer_clear(&result->values);
    buffer_clear(&result->text);
    result->error = &timeline->eval_error;
    if (!timeline->has_game) {
        timeline->eval_error = (ScriptError){.message = "the game is not running"};
    } else if (!advance_change(timeline, event)) {
        timeline->eval_error = *sim_error(timeline->sim);
    } else {
        copy_buffer(&result->values, &sim_output(timeline->sim)->results);
        copy_buffer(&result->text, &sim_output(timeline->sim)->results_text);
        result->error = NULL;
    }
    return !result->error;
}

static bool apply_load(Timeline *timeline, const Event *event) {
    if (!timeline->has_game) {
        if (!start(timeline, event->revision)) return false;
        if (event->type == EVENT_RELOAD || !event->text) return true;
    }
    if (!advance_change(timeline, event)) {
        output_deliver(timeline, DELIVER_TEXT);
        output_fault(timeline, FAULT_LOAD);
        return false;
    }
    timeline->today = event->revision;
    timeline->ghosts.is_edited = true;
    clear_faults(timeline);
    if (timeline->mode == TIMELINE_STOPPED) timeline->mode = timeline->mode_after_fix;
    if (event->type == EVENT_RESTART) {
        advance_branch(timeline);
        advance_drop_future_input(timeline);
        timeline->mode = TIMELINE_LIVE;
        timeline->is_caught_up = false;
    }
    return true;
}

bool timeline_apply(Timeline *timeline, const Event *event) {
    if (event_is_input(event)) {
        apply_input(timeline, event);
        return true;
    }
    timeline->is_scrubbing = false;
    bool succeeded =
        event->type == EVENT_EVAL ? apply_eval(timeline, event) : apply_load(timeline, event);
    bool is_real = succeeded && timeline->draft.count == 0 && timeline->mode != TIMELINE_LOOPING;
    // History cannot play on from a game that has been changed.
    if (succeeded && timeline->mode == TIMELINE_PLAYING) timeline->mode = TIMELINE_PAUSED;
    timeline->ghosts.is_stale |= succeeded;
    output_record(timeline);
    output_deliver(timeline, is_real ? DELIVER_ALL : DELIVER_TEXT);
    return succeeded;
}

const EvalResult *timeline_eval_result(const Timeline *timeline) {
    return &timeline->eval;
}

static bool has_more_history(const Timeline *timeline) {
    return timeline->position.tick < timeline->journal.last_tick + timeline->journal.has_failed;
}

static bool play_tick(Timeline *timeline) {
    if (timeline->draft.count > 0) history_travel(timeline, timeline->position.tick, false);
    if (timeline->mode == TIMELINE_STOPPED) return false;
    if (!has_more_history(timeline)) {
        timeline->mode = TIMELINE_PAUSED;
        return false;
    }
    history_keep(timeline);
    timeline->needs_today = true;
    timeline->is_caught_up = false;
    if (!playback_tick(timeline, &timeline->journal, &timeline->position)) {
        timeline_stop(timeline, TIMELINE_RESUMING);
        return false;
    }
    if (timeline->position.tick > timeline->journal.last_tick) {
        // The tick that failed then has passed now, as one that ran out of time may.
        timeline->mode = TIMELINE_PAUSED;
        history_travel(timeline, timeline->journal.last_tick, false);
        return false;
    }
    output_deliver(timeline, DELIVER_TEXT | (timeline->own_files ? DELIVER_QUIT : 0));
    if (!has_more_history(timeline)) timeline->mode = TIMELINE_PAUSED;
    return true;
}

static void begin_pass(Timeline *timeline) {
    history_travel(timeline, timeline->loop_first, false);
    if (timeline->mode == TIMELINE_STOPPED) return;
    history_add_waypoint(timeline);
    if (timeline->ghosts.is_stale) ghosts_begin(timeline);
}

bool timeline_tick(Timeline *timeline) {
    if (timeline->mode == TIMELINE_LOOPING && timeline->position.tick >= timeline->loop_last)
        begin_pass(timeline);
    if (timeline->mode == TIMELINE_PAUSED || timeline->mode == TIMELINE_STOPPED) return false;
    timeline->has_fault[FAULT_DRAW] = false;
    timeline->waypoints_wanted = WAYPOINT_LIMIT;
    if (timeline->mode != TIMELINE_LOOPING) timeline->ghosts.is_stale = true;
    return timeline->mode == TIMELINE_PLAYING ? play_tick(timeline) : advance_tick(timeline);
}

bool timeline_work(Timeline *timeline, double seconds) {
    if (!can_seek(timeline)) return false;
    if (timeline->is_scrubbing) {
        timeline_scrub(timeline, timeline->scrub_goal, seconds);
        return true;
    }
    bool is_still = timeline->mode == TIMELINE_PAUSED || timeline->mode == TIMELINE_STOPPED;
    double deadline = clock_now() + seconds;
    // The waypoints go first: a late ghost is less noticed than a rewind that stutters.
    bool has_more = is_still && history_prepare(timeline, deadline);
    if (is_still && timeline->ghosts.is_stale) ghosts_begin(timeline);
    if (!is_still && timeline->mode != TIMELINE_LOOPING) return false;
    if (has_more && clock_now() >= deadline) return true;
    return ghosts_trace(timeline, deadline) || has_more;
}

void timeline_set_mode(Timeline *timeline, TimelineMode mode) {
    assert(mode != TIMELINE_STOPPED && mode != TIMELINE_LOOPING);
    if (!timeline->has_game) return;
    timeline->is_scrubbing = false;
    if (mode == TIMELINE_RESUMING && timeline->position.tick >= advance_input_end(timeline))
        mode = TIMELINE_LIVE;
    if (mode != TIMELINE_PAUSED) timeline->has_fault[FAULT_TICK] = false;
    if (mode != TIMELINE_LIVE && mode != TIMELINE_PAUSED && !timeline->options.is_scripted) {
        entries_truncate(&timeline->pending, 0);
        timeline->is_caught_up = false;
    }
    timeline->mode = mode;
}

void timeline_seek(Timeline *timeline, uint64_t tick) {
    timeline_scrub(timeline, tick, INFINITY);
}

void timeline_scrub(Timeline *timeline, uint64_t tick, double seconds) {
    if (!can_seek(timeline)) return;
    tick = clamp_tick(tick, history_first_tick(timeline), timeline->journal.last_tick);
    timeline->mode = TIMELINE_PAUSED;
    timeline->is_scrubbing = false;
    if (tick == timeline->position.tick) return;
    entries_truncate(&timeline->pending, 0);
    timeline->has_fault[FAULT_DRAW] = false;
    timeline->ghosts.is_stale = true;
    history_travel_until(timeline, tick, true, clock_now() + seconds);
    timeline->is_scrubbing = timeline->mode == TIMELINE_PAUSED && timeline->position.tick != tick;
    timeline->scrub_goal = tick;
}

bool timeline_step(Timeline *timeline) {
    bool is_history =
        timeline->position.tick < timeline->journal.last_tick && timeline->draft.count == 0;
    timeline_set_mode(timeline, is_history ? TIMELINE_PLAYING : TIMELINE_RESUMING);
    bool has_run = timeline_tick(timeline);
    if (timeline->mode == TIMELINE_STOPPED)
        timeline->mode_after_fix = TIMELINE_PAUSED;
    else
        timeline->mode = TIMELINE_PAUSED;
    return has_run;
}

void timeline_loop(Timeline *timeline, uint64_t first, uint64_t last) {
    if (!can_seek(timeline)) return;
    first = clamp_tick(first, history_first_tick(timeline), timeline->journal.last_tick);
    last = clamp_tick(last, first, advance_input_end(timeline));
    timeline->loop_first = first;
    timeline->loop_last = last > first ? last : first + 1;
    timeline->mode = TIMELINE_LOOPING;
    timeline->has_fault[FAULT_TICK] = false;
    timeline->ghosts.is_stale = true;
    entries_truncate(&timeline->pending, 0);
    begin_pass(timeline);
}

bool timeline_rerun(Timeline *timeline) {
    uint32_t revision = files_revision(timeline->options.sim.files);
    if (!timeline->has_game) return start(timeline, revision);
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
    advance_fill_future_input(timeline, 0);
    reset_history(timeline, revision);
    timeline_set_mode(timeline, TIMELINE_RESUMING);
    output_deliver(timeline, DELIVER_ALL);
    return true;
}

TimelineStatus timeline_status(const Timeline *timeline) {
    return (TimelineStatus){
        .mode = timeline->mode,
        .has_game = timeline->has_game,
        .has_draft = timeline->draft.count > 0,
        .tick = timeline->position.tick,
        .first_tick = history_first_tick(timeline),
        .last_tick = timeline->journal.last_tick,
        .input_end = advance_input_end(timeline),
        .loop_first = timeline->loop_first,
        .loop_last = timeline->loop_last,
        .memory = history_memory(timeline),
        .keyframes = keyframes_count(&timeline->keyframes),
        .is_replay = timeline->own_files != NULL,
        .has_diverged = timeline->replay_check.has_diverged,
        .diverged_first = timeline->replay_check.diverged_first,
        .diverged_last = timeline->replay_check.diverged_last,
    };
}

Sim *timeline_sim(const Timeline *timeline) {
    return timeline->sim;
}

const ScriptError *timeline_error(const Timeline *timeline) {
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        if (timeline->has_fault[fault]) return &timeline->faults[fault];
    }
    return NULL;
}

void timeline_set_drawing(Timeline *timeline, bool wanted) {
    timeline->options.drawing = wanted;
    sim_set_drawing(timeline->sim, wanted);
}

const DrawList *timeline_frame(Timeline *timeline) {
    if (timeline->has_game && timeline->is_frame_stale) {
        timeline->is_frame_stale = timeline->has_fault[FAULT_DRAW] = false;
        sim_set_drawing(timeline->sim, true);
        if (!sim_redraw(timeline->sim) && !timeline->has_fault[FAULT_TICK])
            output_fault(timeline, FAULT_DRAW);
        sim_set_drawing(timeline->sim, timeline->options.drawing);
        output_deliver(timeline, DELIVER_NOTHING);
    }
    return timeline->has_started ? sim_frame(timeline->sim) : NULL;
}

const DrawList *timeline_previous_frame(const Timeline *timeline) {
    bool is_still = timeline->mode == TIMELINE_PAUSED || timeline->mode == TIMELINE_STOPPED;
    return is_still || timeline->is_frame_stale ? NULL : sim_previous_frame(timeline->sim);
}

const Mark *timeline_marks(const Timeline *timeline, size_t *count) {
    *count = timeline->marks.count;
    return timeline->marks.items;
}
