#include "timeline/run/seek.h"

#include "base/os/clock.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"
#include "timeline/run/retention.h"

bool seek_restore(Timeline *timeline, uint64_t tick, Position *position) {
    if (snapshots_restore(&timeline->snapshots, timeline->sim, tick, position)) return true;

    *position = (Position){0};
    return sim_start(timeline->sim, timeline->journal.start_revision);
}

// False if a tick failed.
static bool simulate_to(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline) {
    Position *position = &timeline->playhead.position;
    playback_changes(timeline, &timeline->journal, position);

    bool succeeded = true;
    while (succeeded && position->tick < tick) {
        // Only a replay has ticks that no keyframe has been taken for yet.
        if (state_is_replay(timeline)) retention_update(timeline);

        sim_set_drawing(timeline->sim, wants_frame && position->tick + 1 == tick);
        succeeded = playback_tick(timeline, &timeline->journal, position);
        output_deliver(timeline, DELIVER_NOTHING);
        if (clock_now() >= deadline) break;
    }

    output_deliver(timeline, DELIVER_NOTHING);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
    return succeeded;
}

// Whether the game as it stands is as good a start for reaching a tick as any snapshot.
static bool can_go_on_to(const Timeline *timeline, uint64_t tick) {
    const Playhead *playhead = &timeline->playhead;
    if (!playhead->has_game || playhead->draft.count > 0) return false;

    uint64_t now = playhead->position.tick;
    return now <= tick && now >= snapshots_tick_before(&timeline->snapshots, tick);
}

void seek_until(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline) {
    Playhead *playhead = &timeline->playhead;
    uint64_t first = retention_first_tick(timeline);
    if (tick < first) tick = first;

    // A tick's own frame comes only from running it, so that takes a start one tick earlier.
    wants_frame = wants_frame && timeline->options.drawing && tick > first;
    uint64_t from = wants_frame ? tick - 1 : tick;
    bool can_go_on = can_go_on_to(timeline, from);

    entries_truncate(&playhead->draft, 0);
    timeline->latest.is_due = true;
    timeline->live_input.is_caught_up = false;
    timeline->snapshots.waypoints_wanted = WAYPOINT_LIMIT;
    timeline->transport.is_scrubbing = false;

    playhead->has_game = can_go_on || seek_restore(timeline, from, &playhead->position);
    if (!playhead->has_game) {
        output_deliver(timeline, DELIVER_NOTHING);
        timeline->transport.mode = TIMELINE_STOPPED;
        output_fault(timeline, FAULT_TICK);
    } else if (!simulate_to(timeline, tick, wants_frame, deadline)) {
        seek_recover(timeline, TIMELINE_PAUSED);
        wants_frame = false;
    }

    if (!wants_frame || playhead->position.tick != tick) playhead->is_frame_stale = true;
}

void seek_to(Timeline *timeline, uint64_t tick, bool wants_frame) {
    seek_until(timeline, tick, wants_frame, INFINITY);
}

void seek_recover(Timeline *timeline, TimelineMode mode_after_fix) {
    Playhead *playhead = &timeline->playhead;
    output_deliver(timeline, DELIVER_TEXT);
    output_fault(timeline, FAULT_TICK);

    timeline->transport.mode = TIMELINE_STOPPED;
    timeline->transport.mode_after_fix = mode_after_fix;
    playhead->has_game = false;
    if (timeline->options.history != HISTORY_FULL) return;

    // The failed tick left the frame alone, and drawing it again might fail the same way.
    bool was_frame_stale = playhead->is_frame_stale;
    seek_to(timeline, playhead->position.tick, false);
    playhead->is_frame_stale = was_frame_stale;
}

void seek_add_waypoint(Timeline *timeline, Position position) {
    Snapshots *snapshots = &timeline->snapshots;
    uint64_t present = timeline->playhead.position.tick;
    snapshots_take_waypoint(snapshots, timeline->sim, position, present, timeline->options.budget);
    keyframes_trim(&snapshots->keyframes, retention_keyframe_room(timeline));
}

// 0 if no more are wanted.
static uint64_t next_waypoint_tick(const Timeline *timeline) {
    if (timeline->snapshots.waypoints_wanted <= 0) return 0;
    return snapshots_next_waypoint(&timeline->snapshots, retention_first_tick(timeline),
                                   timeline->playhead.position.tick);
}

// If the deadline comes first, the waypoint is left part of the way, for the next call to go on
// from.
static bool make_waypoint(Timeline *timeline, uint64_t tick, double deadline) {
    Position position;
    if (!seek_restore(timeline, tick, &position)) return false;

    do {
        if (!playback_tick(timeline, &timeline->journal, &position)) return false;
        output_deliver(timeline, DELIVER_NOTHING);
    } while (position.tick < tick && clock_now() < deadline);

    seek_add_waypoint(timeline, position);
    if (position.tick == tick) timeline->snapshots.waypoints_wanted--;
    return true;
}

bool seek_prepare(Timeline *timeline, double deadline) {
    // Waypoints help only if at least four fit.
    size_t largest = timeline->options.budget / WAYPOINT_SHARE / 4;
    if (timeline->snapshots.keyframes.newest.size > largest) return false;

    uint64_t tick = next_waypoint_tick(timeline);
    if (tick == 0) return false;

    side_simulation_enter(timeline);
    do {
        if (timeline->present.size > largest || !make_waypoint(timeline, tick, deadline))
            timeline->snapshots.waypoints_wanted = 0;
        tick = next_waypoint_tick(timeline);
    } while (tick > 0 && clock_now() < deadline);
    side_simulation_leave(timeline);

    return tick > 0;
}
