// Getting to any tick: the snapshots that are kept, and simulating on from the nearest.
#include "base/os/clock.h"
#include "timeline/state.h"

// A seek simulates from the keyframe before, so a game with slow ticks gets them more often.
#define KEYFRAME_SECONDS 0.015

enum {
    KEYFRAME_TICKS = 30,
    // The largest shares of the budget, as divisors. Keyframes have what these leave.
    WAYPOINT_SHARE = 4,
    JOURNAL_SHARE = 4,
    PREPARED_TICKS = 600,
};

uint64_t history_first_tick(const Timeline *timeline) {
    Position oldest;
    if (timeline->journal.first.tick == 0) return 0;
    return keyframes_oldest(&timeline->keyframes, &oldest) ? oldest.tick : timeline->position.tick;
}

static size_t written_memory(const Timeline *timeline) {
    return journal_memory(&timeline->journal) + entries_memory(&timeline->future_input.reversed) +
           timeline->marks.count * sizeof(Mark);
}

size_t history_memory(const Timeline *timeline) {
    return written_memory(timeline) + keyframes_memory(&timeline->keyframes) +
           waypoints_memory(&timeline->waypoints);
}

static void forget_oldest(Timeline *timeline) {
    uint64_t first = timeline->journal.first.tick;
    uint64_t tick = timeline->position.tick;
    keyframes_drop_before(&timeline->keyframes, first + (tick - first) / 4 + 1);
    Position oldest;
    if (!keyframes_oldest(&timeline->keyframes, &oldest) || oldest.tick == first) return;
    journal_forget_before(&timeline->journal, oldest);
    waypoints_drop_from(&timeline->waypoints, 0);
    marks_remove(&timeline->marks, 0, oldest.tick - 1, ~0U);
}

static bool keyframe_is_due(const Timeline *timeline) {
    Position last;
    if (timeline->keyframes.is_packing) return false;
    if (!keyframes_find(&timeline->keyframes, UINT64_MAX, &last)) return true;
    if (timeline->position.tick < last.tick) return false;
    // A game too large to pack is copied less often, at about a megabyte a tick.
    uint64_t least = timeline->keyframes.newest.size >> 20;
    uint64_t since = timeline->position.tick - last.tick;
    return timeline->wants_keyframe || since >= least + KEYFRAME_TICKS ||
           (since > least && timeline->seconds_since_keyframe >= KEYFRAME_SECONDS);
}

// The quicker of two ticks in a row, so that time lost to other processes is not taken for work.
static void count_last_tick(Timeline *timeline) {
    SimStats stats = sim_stats(timeline->sim);
    double seconds = 0;
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++) seconds += stats.seconds[phase];
    timeline->seconds_since_keyframe += fmin(seconds, timeline->last_tick_seconds);
    timeline->last_tick_seconds = seconds;
}

// The budget, less the journal and what waypoints hold or would take if the game were paused now.
static size_t keyframe_room(const Timeline *timeline) {
    size_t budget = timeline->options.budget;
    size_t size = timeline->keyframes.newest.size;
    size_t share = budget / WAYPOINT_SHARE;
    size_t wanted = size < share / WAYPOINT_LIMIT ? size * WAYPOINT_LIMIT : share;
    size_t held = waypoints_memory(&timeline->waypoints);
    size_t written = written_memory(timeline);
    if (written > budget / JOURNAL_SHARE) written = budget / JOURNAL_SHARE;
    return budget - written - (wanted > held ? wanted : held);
}

void history_keep(Timeline *timeline) {
    size_t budget = timeline->options.budget;
    if (timeline->options.history != HISTORY_FULL) {
        bool is_full = !timeline->own_files && written_memory(timeline) > budget / JOURNAL_SHARE;
        if (is_full || timeline->options.history == HISTORY_NONE)
            journal_forget_before(&timeline->journal, timeline->position);
        return;
    }
    count_last_tick(timeline);
    if (keyframe_is_due(timeline)) {
        timeline->seconds_since_keyframe = 0;
        sim_save(timeline->sim, keyframes_add(&timeline->keyframes, timeline->position));
        timeline->wants_keyframe = false;
    }
    // A replay's journal was bounded by its reader, and its start is worth more than the memory.
    bool may_forget = !timeline->own_files && timeline->mode != TIMELINE_LOOPING &&
                      timeline->position.tick == timeline->journal.last_tick;
    if (may_forget && written_memory(timeline) > budget / JOURNAL_SHARE) forget_oldest(timeline);
    keyframes_work(&timeline->keyframes, keyframe_room(timeline));
}

void history_drop_from(Timeline *timeline, uint64_t tick) {
    keyframes_drop_from(&timeline->keyframes, tick);
    waypoints_drop_from(&timeline->waypoints, tick);
}

// The last snapshot at or before a tick. *waypoint is NULL when that is a keyframe.
static bool find_snapshot(const Timeline *timeline, uint64_t tick, Position *position,
                          const Waypoint **waypoint) {
    bool has_keyframe = keyframes_find(&timeline->keyframes, tick, position);
    *waypoint = waypoints_find(&timeline->waypoints, tick);
    if (*waypoint && has_keyframe &&
        ((*waypoint)->position.tick < position->tick ||
         (*waypoint)->position.entry < position->entry))
        *waypoint = NULL;
    if (*waypoint) *position = (*waypoint)->position;
    return has_keyframe || *waypoint;
}

static uint64_t snapshot_tick(const Timeline *timeline, uint64_t tick) {
    Position position;
    const Waypoint *waypoint;
    return find_snapshot(timeline, tick, &position, &waypoint) ? position.tick : 0;
}

bool history_restore(Timeline *timeline, uint64_t tick, Position *position) {
    const Waypoint *waypoint;
    if (!find_snapshot(timeline, tick, position, &waypoint)) {
        *position = (Position){0};
        return sim_start(timeline->sim, timeline->journal.start_revision);
    }
    const Buffer *snapshot =
        waypoint ? &waypoint->snapshot
                 : keyframes_read(&timeline->keyframes, position->tick, &timeline->scratch);
    sim_restore(timeline->sim, snapshot->data, snapshot->size);
    return true;
}

static bool simulate_to(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline) {
    bool succeeded = true;
    playback_changes(timeline, &timeline->journal, &timeline->position);
    while (succeeded && timeline->position.tick < tick) {
        // Only a replay has ticks that no keyframe has been taken for yet.
        if (timeline->own_files) history_keep(timeline);
        sim_set_drawing(timeline->sim, wants_frame && timeline->position.tick + 1 == tick);
        succeeded = playback_tick(timeline, &timeline->journal, &timeline->position);
        output_deliver(timeline, DELIVER_NOTHING);
        if (clock_now() >= deadline) break;
    }
    output_deliver(timeline, DELIVER_NOTHING);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
    return succeeded;
}

void history_travel_until(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline) {
    uint64_t first = history_first_tick(timeline);
    if (tick < first) tick = first;
    // A tick's own frame comes only from running it.
    wants_frame = wants_frame && timeline->options.drawing && tick > first;
    uint64_t from = wants_frame ? tick - 1 : tick;
    uint64_t now = timeline->position.tick;
    bool can_go_on = timeline->has_game && timeline->draft.count == 0 && now <= from &&
                     now >= snapshot_tick(timeline, from);
    entries_truncate(&timeline->draft, 0);
    timeline->needs_today = true;
    timeline->is_caught_up = false;
    timeline->waypoints_wanted = WAYPOINT_LIMIT;
    timeline->is_scrubbing = false;
    timeline->has_game = can_go_on || history_restore(timeline, from, &timeline->position);
    if (!timeline->has_game) {
        output_deliver(timeline, DELIVER_NOTHING);
        timeline->mode = TIMELINE_STOPPED;
        output_fault(timeline, FAULT_TICK);
    } else if (!simulate_to(timeline, tick, wants_frame, deadline)) {
        timeline_stop(timeline, TIMELINE_PAUSED);
        wants_frame = false;
    }
    if (!wants_frame || timeline->position.tick != tick) timeline->is_frame_stale = true;
}

void history_travel(Timeline *timeline, uint64_t tick, bool wants_frame) {
    history_travel_until(timeline, tick, wants_frame, INFINITY);
}

static void add_waypoint(Timeline *timeline, Position position) {
    sim_save(timeline->sim, &timeline->scratch);
    waypoints_add(&timeline->waypoints, position, &timeline->scratch, timeline->position.tick,
                  timeline->options.budget / WAYPOINT_SHARE);
    keyframes_trim(&timeline->keyframes, keyframe_room(timeline));
}

void history_add_waypoint(Timeline *timeline) {
    add_waypoint(timeline, timeline->position);
}

// The middle of the nearest gap between snapshots that is too wide, or 0 if none is.
static uint64_t next_waypoint_tick(const Timeline *timeline) {
    uint64_t present = timeline->position.tick;
    uint64_t first = history_first_tick(timeline);
    for (uint64_t upper = present; upper > first && present - upper < PREPARED_TICKS;) {
        uint64_t lower = snapshot_tick(timeline, upper - 1);
        if (upper - lower > waypoints_gap_allowed(present - upper))
            return lower + (upper - lower) / 2;
        upper = lower;
    }
    return 0;
}

static bool make_waypoint(Timeline *timeline, uint64_t tick, double deadline) {
    Position position;
    if (!history_restore(timeline, tick, &position)) return false;
    do {
        if (!playback_tick(timeline, &timeline->journal, &position)) return false;
        output_deliver(timeline, DELIVER_NOTHING);
    } while (position.tick < tick && clock_now() < deadline);
    add_waypoint(timeline, position);
    if (position.tick == tick) timeline->waypoints_wanted--;
    return true;
}

bool history_prepare(Timeline *timeline, double deadline) {
    size_t room = timeline->options.budget / WAYPOINT_SHARE;
    if (timeline->waypoints_wanted == 0 || timeline->keyframes.newest.size > room / 4) return false;
    uint64_t tick = next_waypoint_tick(timeline);
    if (tick == 0) return false;
    side_simulation_enter(timeline);
    do {
        if (timeline->present.size > room / 4 || !make_waypoint(timeline, tick, deadline))
            timeline->waypoints_wanted = 0;
        tick = timeline->waypoints_wanted > 0 ? next_waypoint_tick(timeline) : 0;
    } while (tick > 0 && clock_now() < deadline);
    side_simulation_leave(timeline);
    return tick > 0;
}
