// Making new history: live, or resuming from the past with the recorded input.
#include "timeline/state.h"

enum {
    HASH_TICKS = 30,
    // A hash walks every Lua value, which takes a few milliseconds in a game of this size.
    QUICK_HASH_MEMORY = 640 << 10,
};

static const Entry *future_input_next(const Timeline *timeline) {
    const Entries *future_input = &timeline->future_input.reversed;
    const Entry *next =
        future_input->count > 0 ? &future_input->items[future_input->count - 1] : NULL;
    return next && next->tick == timeline->position.tick ? next : NULL;
}

static void future_input_pop(Timeline *timeline) {
    entries_truncate(&timeline->future_input.reversed, timeline->future_input.reversed.count - 1);
}

uint64_t advance_input_end(const Timeline *timeline) {
    uint64_t end = timeline->journal.last_tick + timeline->journal.has_failed;
    return end > timeline->future_input.end ? end : timeline->future_input.end;
}

void advance_fill_future_input(Timeline *timeline, uint64_t first_entry) {
    timeline->future_input.end = advance_input_end(timeline);
    for (uint64_t i = journal_end(&timeline->journal).entry; i-- > first_entry;) {
        const Entry *entry = journal_entry(&timeline->journal, i);
        if (entry_is_play(entry)) entries_add(&timeline->future_input.reversed, *entry);
    }
}

void advance_drop_future_input(Timeline *timeline) {
    if (timeline->future_input.end == 0) return;
    entries_truncate(&timeline->future_input.reversed, 0);
    timeline->future_input.end = 0;
    marks_remove(&timeline->marks, timeline->position.tick + 1, UINT64_MAX, ~0U);
}

static void commit(Timeline *timeline, const Event *event) {
    journal_add_event(&timeline->journal, event);
    timeline->position = journal_end(&timeline->journal);
    if (timeline->options.history == HISTORY_FULL)
        marks_add_event(&timeline->marks, timeline->position.tick, event);
    // So that seeks need not repeat what is slow.
    if (event->type == EVENT_RELOAD || event->type == EVENT_RESTART)
        timeline->wants_keyframe = true;
}

static bool is_at_end(const Timeline *timeline) {
    return timeline->position.tick == timeline->journal.last_tick && !timeline->journal.has_failed;
}

void advance_branch(Timeline *timeline) {
    timeline->replay_check.is_on = false;
    if (is_at_end(timeline)) return;
    uint64_t tick = timeline->position.tick;
    advance_fill_future_input(timeline, timeline->position.entry);
    journal_cut(&timeline->journal, tick);
    if (timeline->writer) recording_writer_cut(timeline->writer, &timeline->journal);
    history_drop_from(timeline, tick + 1);
    marks_remove(&timeline->marks, tick + 1, UINT64_MAX, MARK_RELOAD | MARK_EVAL | MARK_ERROR);
    for (size_t i = 0; i < timeline->draft.count; i++)
        commit(timeline, &timeline->draft.items[i].event);
    entries_truncate(&timeline->draft, 0);
}

bool advance_change(Timeline *timeline, const Event *event) {
    if (!sim_apply(timeline->sim, event)) return false;
    timeline->is_frame_stale = true;
    if (is_at_end(timeline))
        commit(timeline, event);
    else
        entries_add_event(&timeline->draft, timeline->position.tick, event);
    return true;
}

// Its notes were shown when the files were saved.
static void apply_today(Timeline *timeline) {
    if (!timeline->needs_today) return;
    timeline->needs_today = false;
    if (sim_revision(timeline->sim) == timeline->today) return;
    if (!advance_change(timeline, &(Event){.type = EVENT_RELOAD, .revision = timeline->today}))
        output_fault(timeline, FAULT_LOAD);
    output_deliver(timeline, DELIVER_NOTHING);
}

static void apply_taped_restarts(Timeline *timeline) {
    for (const Entry *next; (next = future_input_next(timeline)) && !entry_is_input(next);) {
        Event restart = next->event;
        restart.revision = timeline->today;
        if (!advance_change(timeline, &restart)) output_fault(timeline, FAULT_LOAD);
        future_input_pop(timeline);
    }
}

static void feed(void *context, const Event *event) {
    Timeline *timeline = context;
    sim_apply(timeline->sim, event);
    journal_add_event(&timeline->journal, event);
    if (timeline->options.history == HISTORY_FULL)
        marks_add_event(&timeline->marks, timeline->position.tick, event);
}

static void feed_future_input(Timeline *timeline) {
    for (const Entry *next; (next = future_input_next(timeline)); future_input_pop(timeline))
        feed(timeline, &next->event);
}

static void feed_live(Timeline *timeline) {
    advance_drop_future_input(timeline);
    for (size_t i = 0; i < timeline->pending.count; i++)
        feed(timeline, &timeline->pending.items[i].event);
    entries_truncate(&timeline->pending, 0);
    if (!timeline->is_caught_up && !timeline->options.is_scripted)
        input_catch_up(sim_input(timeline->sim), &timeline->devices, feed, timeline);
}

void advance_add_hash(Timeline *timeline) {
    if (!timeline->has_game || !is_at_end(timeline)) return;
    journal_add_hash(&timeline->journal, sim_hash(timeline->sim));
    timeline->position = journal_end(&timeline->journal);
}

// By size and not by the clock, so that one run always gives the same recording.
static bool hash_is_due(const Timeline *timeline) {
    uint64_t size = sim_stats(timeline->sim).memory / QUICK_HASH_MEMORY;
    bool has_frames_to_drop = timeline->options.history != HISTORY_NONE;
    if (size > 0 && has_frames_to_drop) return false;
    uint64_t interval = HASH_TICKS;
    for (; size > 0; size /= 2) interval *= 2;
    return timeline->position.tick % interval == 0;
}

static void finish_tick(Timeline *timeline) {
    bool is_kept = timeline->options.history != HISTORY_NONE || timeline->writer;
    journal_add_tick(&timeline->journal, is_kept ? sim_check(timeline->sim) : 0);
    timeline->position = journal_end(&timeline->journal);
    timeline->is_frame_stale = !timeline->options.drawing;
    timeline->is_caught_up = timeline->mode == TIMELINE_LIVE;
    if (is_kept && hash_is_due(timeline)) advance_add_hash(timeline);
    if (timeline->mode == TIMELINE_RESUMING &&
        timeline->position.tick >= timeline->future_input.end)
        timeline->mode = TIMELINE_LIVE;
    output_record(timeline);
    output_deliver(timeline, timeline->mode == TIMELINE_LOOPING ? DELIVER_TEXT : DELIVER_ALL);
}

bool advance_tick(Timeline *timeline) {
    bool is_retry =
        timeline->journal.has_failed && timeline->position.tick == timeline->journal.last_tick;
    if (timeline->options.is_scripted && timeline->pending.count > 0)
        timeline->mode = TIMELINE_LIVE;
    bool is_live = timeline->mode == TIMELINE_LIVE;
    apply_today(timeline);
    advance_branch(timeline);
    if (!is_live) apply_taped_restarts(timeline);
    output_record(timeline);
    history_keep(timeline);

    if (!is_live || is_retry) feed_future_input(timeline);
    if (is_live) feed_live(timeline);
    if (sim_tick(timeline->sim)) {
        finish_tick(timeline);
        return true;
    }
    timeline->journal.has_failed = true;
    output_record(timeline);
    timeline_stop(timeline, timeline->mode);
    return false;
}
