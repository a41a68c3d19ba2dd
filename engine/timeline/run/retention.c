#include "timeline/run/retention.h"

#include "base/os/process.h"

// Snapshots of every size come and go, and leave holes in the C library's heap.
enum { TRIMMING_TICKS = 3600 };

uint64_t retention_first_tick(const Timeline *timeline) {
    if (timeline->journal.first.tick == 0) return 0;

    Position oldest;
    bool has_keyframe = keyframes_oldest(&timeline->snapshots.keyframes, &oldest);
    return has_keyframe ? oldest.tick : timeline->playhead.position.tick;
}

// Everything that counts against JOURNAL_SHARE.
static size_t journal_size(const Timeline *timeline) {
    return journal_memory(&timeline->journal) + entries_memory(&timeline->future_input.reversed) +
           timeline->marks.count * sizeof(Mark);
}

size_t retention_memory(const Timeline *timeline) {
    return journal_size(timeline) + snapshots_memory(&timeline->snapshots);
}

size_t retention_keyframe_room(const Timeline *timeline) {
    return snapshots_keyframe_room(&timeline->snapshots, timeline->options.budget,
                                   journal_size(timeline));
}

// A replay's journal was bounded by its reader, and its start is worth more than the memory.
static bool journal_is_full(const Timeline *timeline) {
    return !state_is_replay(timeline) &&
           journal_size(timeline) > timeline->options.budget / JOURNAL_SHARE;
}

static void forget_oldest_quarter(Timeline *timeline) {
    Snapshots *snapshots = &timeline->snapshots;
    uint64_t first = timeline->journal.first.tick;
    uint64_t length = timeline->playhead.position.tick - first;
    keyframes_drop_before(&snapshots->keyframes, first + length / 4 + 1);

    // History has to begin at a keyframe, since nothing before it can be simulated again.
    Position oldest;
    if (!keyframes_oldest(&snapshots->keyframes, &oldest) || oldest.tick == first) return;
    journal_forget_before(&timeline->journal, oldest);
    waypoints_drop_from(&snapshots->waypoints, 0);
    marks_remove(&timeline->marks, 0, oldest.tick - 1, ~0U);
}

void retention_update(Timeline *timeline) {
    Position position = timeline->playhead.position;
    History history = timeline->options.history;
    if (history != HISTORY_FULL) {
        if (history == HISTORY_NONE || journal_is_full(timeline))
            journal_forget_before(&timeline->journal, position);
        return;
    }

    snapshots_take_keyframe_if_due(&timeline->snapshots, timeline->sim, position);

    bool may_forget = timeline->transport.mode != TIMELINE_LOOPING &&
                      position.tick == timeline->journal.last_tick;
    if (may_forget && journal_is_full(timeline)) forget_oldest_quarter(timeline);
    keyframes_work(&timeline->snapshots.keyframes, retention_keyframe_room(timeline),
                   timeline->snapshots.last_tick_seconds);
    if (may_forget && position.tick % TRIMMING_TICKS == TRIMMING_TICKS - 1) process_trim_memory();
}
