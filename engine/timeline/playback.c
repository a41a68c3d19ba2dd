#include "timeline/state.h"

#include <inttypes.h>

void playback_diverge(Timeline *timeline, uint64_t first, uint64_t last) {
    ReplayCheck *replay_check = &timeline->replay_check;
    if (!replay_check->is_on) return;
    replay_check->is_on = false;
    replay_check->has_diverged = true;
    replay_check->diverged_first = first < last ? first : last;
    replay_check->diverged_last = last;
    if (first >= last)
        output_warn(timeline, "the replay diverges from the recording at tick %" PRIu64, last);
    else
        output_warn(timeline,
                    "the replay diverges from the recording between ticks %" PRIu64 " and %" PRIu64,
                    first, last);
}

static bool is_checked(const Timeline *timeline, const Journal *journal) {
    return timeline->replay_check.is_on && journal == &timeline->journal;
}

static void replay_check_hash(Timeline *timeline, const Entry *entry, uint64_t index) {
    ReplayCheck *replay_check = &timeline->replay_check;
    if (index < replay_check->entries_checked) return;
    replay_check->entries_checked = index + 1;
    if (sim_hash(timeline->sim) == entry->hash)
        replay_check->first_in_doubt = entry->tick + 1;
    else
        playback_diverge(timeline, replay_check->first_in_doubt, entry->tick);
}

void playback_changes(Timeline *timeline, const Journal *journal, Position *position) {
    for (;; position->entry++) {
        const Entry *entry = journal_entry(journal, position->entry);
        if (!entry || entry->tick != position->tick || entry_is_input(entry)) return;
        if (entry->is_hash) {
            if (is_checked(timeline, journal)) replay_check_hash(timeline, entry, position->entry);
            continue;
        }
        if (position == &timeline->position) timeline->is_frame_stale = true;
        if (!sim_apply(timeline->sim, &entry->event) && is_checked(timeline, journal))
            playback_diverge(timeline, entry->tick, entry->tick);
    }
}

bool playback_tick(Timeline *timeline, const Journal *journal, Position *position) {
    playback_changes(timeline, journal, position);
    Position next = {position->tick + 1, position->entry};
    for (;; next.entry++) {
        const Entry *entry = journal_entry(journal, next.entry);
        if (!entry || entry->tick != position->tick) break;
        sim_apply(timeline->sim, &entry->event);
    }
    bool succeeded = sim_tick(timeline->sim);
    if (is_checked(timeline, journal)) {
        bool was_completed = next.tick <= journal->last_tick;
        if (succeeded != was_completed ||
            (succeeded && sim_check(timeline->sim) != journal_check(journal, next.tick)))
            playback_diverge(timeline, next.tick, next.tick);
    }
    if (!succeeded) return false;
    *position = next;
    if (position == &timeline->position) timeline->is_frame_stale = !timeline->options.drawing;
    playback_changes(timeline, journal, position);
    return true;
}

void side_simulation_enter(Timeline *timeline) {
    sim_save(timeline->sim, &timeline->present);
    sim_set_drawing(timeline->sim, false);
}

void side_simulation_leave(Timeline *timeline) {
    output_deliver(timeline, DELIVER_NOTHING);
    sim_restore(timeline->sim, timeline->present.data, timeline->present.size);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
}

void side_simulation_free(SideSimulation *side_simulation) {
    journal_free(&side_simulation->journal);
    buffer_free(&side_simulation->snapshot);
}
