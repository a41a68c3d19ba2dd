#include "timeline/run/advance.h"

#include "timeline/run/output.h"
#include "timeline/run/retention.h"
#include "timeline/run/seek.h"

enum {
    HASH_TICKS = 30,
    // A hash walks every Lua value, which takes a few milliseconds in a game of this size.
    QUICK_HASH_MEMORY = 640 << 10,
};

void advance_drop_future_input(Timeline *timeline) {
    if (timeline->future_input.end == 0) return;
    future_input_clear(&timeline->future_input);
    marks_remove(&timeline->marks, timeline->playhead.position.tick + 1, UINT64_MAX, ~0U);
}

static bool is_at_end(const Timeline *timeline) {
    const Journal *journal = &timeline->journal;
    return timeline->playhead.position.tick == journal->last_tick && !journal->has_failed;
}

static void append_event(Timeline *timeline, const Event *event) {
    journal_add_event(&timeline->journal, event);
    if (timeline->options.history == HISTORY_FULL)
        marks_add_event(&timeline->marks, timeline->playhead.position.tick, event);
}

static void commit_change(Timeline *timeline, const Event *event) {
    append_event(timeline, event);
    timeline->playhead.position = journal_end(&timeline->journal);

    // Loading is slow, and a keyframe after it saves seeks from repeating it.
    Snapshots *snapshots = &timeline->snapshots;
    if (event->type == EVENT_RELOAD) snapshots->awaits_frame = !snapshots->wants_keyframe;
    if (event->type == EVENT_RELOAD || event->type == EVENT_RESTART)
        snapshots->wants_keyframe = true;
}

void advance_branch(Timeline *timeline) {
    timeline->replay.check.is_on = false;
    if (is_at_end(timeline)) return;

    Position fork = timeline->playhead.position;
    future_input_fill(&timeline->future_input, &timeline->journal, fork.entry);
    journal_cut(&timeline->journal, fork.tick);
    if (timeline->stream.writer) recording_writer_cut(timeline->stream.writer, &timeline->journal);
    snapshots_drop_from(&timeline->snapshots, fork.tick + 1);
    marks_remove(&timeline->marks, fork.tick + 1, UINT64_MAX, MARKS_OF_AUTHOR);

    Entries *draft = &timeline->playhead.draft;
    for (size_t i = 0; i < draft->count; i++) commit_change(timeline, &draft->items[i].event);
    entries_truncate(draft, 0);
}

bool advance_change(Timeline *timeline, const Event *event) {
    if (!sim_apply(timeline->sim, event)) {
        Entries *failed =
            event->type == EVENT_EVAL ? &timeline->faults.eval : &timeline->faults.load;
        entries_truncate(failed, 0);
        entries_add_event(failed, 0, event);
        return false;
    }

    Playhead *playhead = &timeline->playhead;
    playhead->is_frame_stale = true;
    if (is_at_end(timeline))
        commit_change(timeline, event);
    else
        entries_add_event(&playhead->draft, playhead->position.tick, event);
    return true;
}

static void apply_latest_code(Timeline *timeline) {
    LatestCode *latest = &timeline->latest;
    if (!latest->is_due) return;
    latest->is_due = false;
    if (sim_revision(timeline->sim) == latest->revision) return;

    Event reload = {.type = EVENT_RELOAD, .revision = latest->revision};
    if (!advance_change(timeline, &reload)) output_fault(timeline, FAULT_LOAD);

    // Its notes were shown when the files were saved.
    output_deliver(timeline, DELIVER_NOTHING);
}

static const JournalEntry *next_recorded(const Timeline *timeline) {
    return future_input_peek(&timeline->future_input, timeline->playhead.position.tick);
}

// A restart is played again as input is, but into the latest code.
static void apply_recorded_restarts(Timeline *timeline) {
    for (;;) {
        const JournalEntry *next = next_recorded(timeline);
        if (!next || entry_is_input(next)) return;

        Event restart = next->event;
        restart.revision = timeline->latest.revision;
        if (!advance_change(timeline, &restart)) output_fault(timeline, FAULT_LOAD);
        future_input_pop(&timeline->future_input);
    }
}

static void feed(void *context, const Event *event) {
    Timeline *timeline = context;
    sim_apply(timeline->sim, event);
    append_event(timeline, event);
}

static void feed_recorded_input(Timeline *timeline) {
    for (const JournalEntry *next = next_recorded(timeline); next; next = next_recorded(timeline)) {
        feed(timeline, &next->event);
        future_input_pop(&timeline->future_input);
    }
}

static void feed_live_input(Timeline *timeline) {
    advance_drop_future_input(timeline);

    LiveInput *live = &timeline->live_input;
    for (size_t i = 0; i < live->pending.count; i++) feed(timeline, &live->pending.items[i].event);
    entries_truncate(&live->pending, 0);

    if (!live->is_caught_up && !timeline->options.is_scripted)
        input_catch_up(sim_input(timeline->sim), &live->devices, feed, timeline);
}

void advance_add_hash(Timeline *timeline) {
    if (!timeline->playhead.has_game || !is_at_end(timeline)) return;
    journal_add_hash(&timeline->journal, sim_hash(timeline->sim));
    timeline->playhead.position = journal_end(&timeline->journal);
}

// By size and not by the clock, so that one run always gives the same recording.
static bool hash_is_due(const Timeline *timeline) {
    uint64_t size = sim_stats(timeline->sim).memory / QUICK_HASH_MEMORY;
    bool has_frames_to_drop = timeline->options.history != HISTORY_NONE;
    if (size > 0 && has_frames_to_drop) return false;

    // The interval doubles with the size, which keeps the cost for each tick level.
    uint64_t interval = HASH_TICKS;
    for (; size > 0; size /= 2) interval *= 2;
    return timeline->playhead.position.tick % interval == 0;
}

static void finish_tick(Timeline *timeline) {
    Playhead *playhead = &timeline->playhead;
    Transport *transport = &timeline->transport;

    bool is_kept = timeline->options.history != HISTORY_NONE || timeline->stream.writer;
    journal_add_tick(&timeline->journal, is_kept ? sim_check(timeline->sim) : 0);
    playhead->position = journal_end(&timeline->journal);
    playhead->is_frame_stale = !timeline->options.drawing;
    timeline->live_input.is_caught_up = transport->mode == TIMELINE_LIVE;
    if (is_kept && hash_is_due(timeline)) advance_add_hash(timeline);

    bool has_used_input = playhead->position.tick >= timeline->future_input.end;
    if (transport->mode == TIMELINE_RESUMING && has_used_input) transport->mode = TIMELINE_LIVE;

    output_record(timeline);
    output_deliver(timeline, transport->mode == TIMELINE_LOOPING ? DELIVER_TEXT : DELIVER_ALL);
}

bool advance_tick(Timeline *timeline) {
    Journal *journal = &timeline->journal;
    Transport *transport = &timeline->transport;
    if (timeline->options.is_scripted && timeline->live_input.pending.count > 0)
        transport->mode = TIMELINE_LIVE;
    bool is_live = transport->mode == TIMELINE_LIVE;
    bool is_retry = journal->has_failed && timeline->playhead.position.tick == journal->last_tick;

    // The changes come first, so that a keyframe taken here holds them.
    apply_latest_code(timeline);
    advance_branch(timeline);
    if (!is_live) apply_recorded_restarts(timeline);
    output_record(timeline);
    retention_update(timeline);

    // A tick that failed is tried again with the input that it had.
    if (!is_live || is_retry) feed_recorded_input(timeline);
    if (is_live) feed_live_input(timeline);

    if (!sim_tick(timeline->sim)) {
        journal->has_failed = true;
        output_record(timeline);
        seek_recover(timeline, transport->mode);
        return false;
    }

    finish_tick(timeline);
    return true;
}
