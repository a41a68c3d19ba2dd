// A clip is simulated in the game's own heap, between the game's ticks. A snapshot can be restored
// only there, so a second sim would have to simulate the whole run from its start.
#include "base/os/clock.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"
#include "timeline/run/retention.h"
#include "timeline/run/seek.h"

#include <stdlib.h>

struct Clip {
    Timeline *timeline;
    uint64_t first;
    uint64_t stride;
    SideSimulation side;
};

// Gives the clip its own snapshot and its own copy of the journal up to `last`, counted from zero.
static void copy_history(Clip *clip, uint64_t last) {
    Timeline *timeline = clip->timeline;
    SideSimulation *side = &clip->side;

    Position origin;
    side_simulation_enter(timeline);
    bool has_origin = seek_restore(timeline, clip->first, &origin);
    if (has_origin) sim_save(timeline->sim, &side->snapshot);
    side_simulation_leave(timeline);
    if (!has_origin) return;

    side->position.tick = origin.tick;
    side->journal.last_tick = last;
    for (uint64_t i = origin.entry;; i++) {
        const JournalEntry *entry = journal_entry(&timeline->journal, i);
        if (!entry || entry->tick >= last) break;
        entries_add(&side->journal.entries, *entry);
    }
}

Clip *clip_create(Timeline *timeline, uint64_t first, uint64_t last, int stride) {
    if (!timeline->playhead.has_game || timeline->options.history != HISTORY_FULL) return NULL;
    if (first < retention_first_tick(timeline)) first = retention_first_tick(timeline);
    if (last > timeline->journal.last_tick) last = timeline->journal.last_tick;

    Clip *clip = memory_zeroed(sizeof *clip);
    *clip =
        (Clip){.timeline = timeline, .first = first, .stride = stride > 1 ? (uint64_t)stride : 1};
    if (first < last) copy_history(clip, last);
    return clip;
}

void clip_destroy(Clip *clip) {
    if (clip) side_simulation_free(&clip->side);
    free(clip);
}

static bool has_more(const Clip *clip) {
    return clip->side.position.tick < clip->side.journal.last_tick;
}

static void run_tick(Clip *clip, ClipFrameFunction *receive, void *context) {
    Sim *sim = clip->timeline->sim;
    SideSimulation *side = &clip->side;
    uint64_t tick = side->position.tick + 1;
    bool is_wanted = tick > clip->first && (tick - clip->first) % clip->stride == 0;
    sim_set_drawing(sim, is_wanted);

    if (!playback_tick(clip->timeline, &side->journal, &side->position))
        side->journal.last_tick = 0; // which ends the clip
    else if (is_wanted)
        receive(context, tick, sim_frame(sim));
    output_deliver(clip->timeline, DELIVER_NOTHING);
}

bool clip_run(Clip *clip, double seconds, ClipFrameFunction *receive, void *context) {
    Timeline *timeline = clip->timeline;
    if (!has_more(clip) || !timeline->playhead.has_game) return false;
    double deadline = clock_now() + seconds;
    Buffer *snapshot = &clip->side.snapshot;

    // The game's frames are set aside too, or the clip's would be shown in their place.
    side_simulation_enter(timeline);
    sim_swap_frames(timeline->sim);
    sim_restore(timeline->sim, snapshot->data, snapshot->size);

    do {
        run_tick(clip, receive, context);
    } while (has_more(clip) && clock_now() < deadline);

    if (has_more(clip)) sim_save(timeline->sim, snapshot);
    sim_swap_frames(timeline->sim);
    side_simulation_leave(timeline);
    return has_more(clip);
}
