#include "timeline/run/playback.h"

#include "timeline/run/output.h"

#include <inttypes.h>

void playback_diverge(Timeline *timeline, uint64_t first, uint64_t last) {
    ReplayCheck *check = &timeline->replay.check;
    if (!check->is_on) return;

    check->is_on = false;
    check->has_diverged = true;
    check->diverged_first = first < last ? first : last;
    check->diverged_last = last;

    if (first >= last)
        output_warn(timeline, "the replay diverges from the recording at tick %" PRIu64, last);
    else
        output_warn(timeline,
                    "the replay diverges from the recording between ticks %" PRIu64 " and %" PRIu64,
                    first, last);
}

// A side simulation's journal has nothing to be checked against.
static bool is_checked(const Timeline *timeline, const Journal *journal) {
    return timeline->replay.check.is_on && journal == &timeline->journal;
}

// Hashing is slow, so each is checked only the first time that it is passed.
static void check_hash(Timeline *timeline, const JournalEntry *entry, uint64_t index) {
    ReplayCheck *check = &timeline->replay.check;
    if (index < check->entries_checked) return;
    check->entries_checked = index + 1;

    if (sim_hash(timeline->sim) == entry->hash)
        check->first_in_doubt = entry->tick + 1;
    else
        playback_diverge(timeline, check->first_in_doubt, entry->tick);
}

static void check_tick(Timeline *timeline, uint64_t tick, bool succeeded) {
    const Journal *journal = &timeline->journal;
    bool was_completed = tick <= journal->last_tick;
    bool matches = succeeded == was_completed;
    if (matches && succeeded) matches = sim_check(timeline->sim) == journal_check(journal, tick);
    if (!matches) playback_diverge(timeline, tick, tick);
}

void playback_changes(Timeline *timeline, const Journal *journal, Position *position) {
    Playhead *playhead = &timeline->playhead;
    for (;; position->entry++) {
        const JournalEntry *entry = journal_entry(journal, position->entry);
        if (!entry || entry->tick != position->tick || entry_is_input(entry)) return;

        if (entry->is_hash) {
            if (is_checked(timeline, journal)) check_hash(timeline, entry, position->entry);
            continue;
        }

        // Only changes that succeeded are in a journal.
        if (position == &playhead->position) playhead->is_frame_stale = true;
        if (!sim_apply(timeline->sim, &entry->event) && is_checked(timeline, journal))
            playback_diverge(timeline, entry->tick, entry->tick);
    }
}

bool playback_tick(Timeline *timeline, const Journal *journal, Position *position) {
    playback_changes(timeline, journal, position);

    // What is left of this tick's entries is input. The position moves only if the tick succeeds.
    Position next = {.tick = position->tick + 1, .entry = position->entry};
    for (;; next.entry++) {
        const JournalEntry *entry = journal_entry(journal, next.entry);
        if (!entry || entry->tick != position->tick) break;
        sim_apply(timeline->sim, &entry->event);
    }

    bool succeeded = sim_tick(timeline->sim);
    if (is_checked(timeline, journal)) check_tick(timeline, next.tick, succeeded);
    if (!succeeded) return false;

    Playhead *playhead = &timeline->playhead;
    *position = next;
    if (position == &playhead->position) playhead->is_frame_stale = !timeline->options.drawing;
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

void side_simulation_free(SideSimulation *side) {
    journal_free(&side->journal);
    buffer_free(&side->snapshot);
}
