#include "timeline/state.h"

#include <inttypes.h>

void playback_diverge(Timeline *timeline, uint64_t first, uint64_t last) {
    Audit *audit = &timeline->audit;
    if (!audit->is_on) return;
    audit->is_on = false;
    audit->has_diverged = true;
    audit->diverged_first = first < last ? first : last;
    audit->diverged_last = last;
    if (first >= last)
        output_warn(timeline, "the replay diverges from the recording at tick %" PRIu64, last);
    else
        output_warn(timeline,
                    "the replay diverges from the recording between ticks %" PRIu64 " and %" PRIu64,
                    first, last);
}

static bool is_audited(const Timeline *timeline, const Journal *journal) {
    return timeline->audit.is_on && journal == &timeline->journal;
}

static void audit_hash(Timeline *timeline, const Entry *entry, uint64_t index) {
    Audit *audit = &timeline->audit;
    if (index < audit->entries_checked) return;
    audit->entries_checked = index + 1;
    if (sim_hash(timeline->sim) == entry->hash)
        audit->first_in_doubt = entry->tick + 1;
    else
        playback_diverge(timeline, audit->first_in_doubt, entry->tick);
}

void playback_changes(Timeline *timeline, const Journal *journal, Position *position) {
    for (;; position->entry++) {
        const Entry *entry = journal_entry(journal, position->entry);
        if (!entry || entry->tick != position->tick || entry_is_input(entry)) return;
        if (entry->is_hash) {
            if (is_audited(timeline, journal)) audit_hash(timeline, entry, position->entry);
            continue;
        }
        if (position == &timeline->position) timeline->is_frame_stale = true;
        if (!sim_apply(timeline->sim, &entry->event) && is_audited(timeline, journal))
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
    if (is_audited(timeline, journal)) {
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

void excursion_enter(Timeline *timeline) {
    sim_save(timeline->sim, &timeline->present);
    sim_set_drawing(timeline->sim, false);
}

void excursion_leave(Timeline *timeline) {
    output_deliver(timeline, DELIVER_NOTHING);
    sim_restore(timeline->sim, timeline->present.data, timeline->present.size);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
}

void excursion_free(Excursion *excursion) {
    journal_free(&excursion->journal);
    buffer_free(&excursion->snapshot);
}
