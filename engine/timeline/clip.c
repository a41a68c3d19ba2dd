// A clip is simulated in the game's own heap, between the game's ticks. A snapshot can be restored
// only there, so a second sim would have to simulate the whole run from its start.
#include "base/os/clock.h"
#include "timeline/state.h"

#include <stdlib.h>

struct Clip {
    Timeline *timeline;
    uint64_t first;
    uint64_t stride;
    SideSimulation side_simulation;
};

Clip *clip_create(Timeline *timeline, uint64_t first, uint64_t last, int stride) {
    if (!timeline->has_game || timeline->options.history != HISTORY_FULL) return NULL;
    if (first < history_first_tick(timeline)) first = history_first_tick(timeline);
    if (last > timeline->journal.last_tick) last = timeline->journal.last_tick;
    Clip *clip = memory_zeroed(sizeof *clip);
    *clip = (Clip){timeline, first, stride > 1 ? (uint64_t)stride : 1};
    if (first >= last) return clip;

    SideSimulation *side_simulation = &clip->side_simulation;
    Position origin;
    side_simulation_enter(timeline);
    bool has_origin = history_restore(timeline, first, &origin);
    if (has_origin) sim_save(timeline->sim, &side_simulation->snapshot);
    side_simulation_leave(timeline);
    if (!has_origin) return clip;

    side_simulation->position.tick = origin.tick;
    side_simulation->journal.last_tick = last;
    for (uint64_t i = origin.entry;; i++) {
        const Entry *entry = journal_entry(&timeline->journal, i);
        if (!entry || entry->tick >= last) return clip;
        entries_add(&side_simulation->journal.entries, *entry);
    }
}

void clip_destroy(Clip *clip) {
    if (clip) side_simulation_free(&clip->side_simulation);
    free(clip);
}

static bool has_more(const Clip *clip) {
    return clip->side_simulation.position.tick < clip->side_simulation.journal.last_tick;
}

static void run_tick(Clip *clip, ClipFrameFunction *receive, void *context) {
    Sim *sim = clip->timeline->sim;
    SideSimulation *side_simulation = &clip->side_simulation;
    uint64_t tick = side_simulation->position.tick + 1;
    bool is_wanted = tick > clip->first && (tick - clip->first) % clip->stride == 0;
    sim_set_drawing(sim, is_wanted);
    if (!playback_tick(clip->timeline, &side_simulation->journal, &side_simulation->position))
        side_simulation->journal.last_tick = 0;
    else if (is_wanted)
        receive(context, tick, sim_frame(sim));
    output_deliver(clip->timeline, DELIVER_NOTHING);
}

bool clip_run(Clip *clip, double seconds, ClipFrameFunction *receive, void *context) {
    Timeline *timeline = clip->timeline;
    if (!has_more(clip) || !timeline->has_game) return false;
    double deadline = clock_now() + seconds;
    Buffer *snapshot = &clip->side_simulation.snapshot;
    side_simulation_enter(timeline);
    sim_swap_frames(timeline->sim);
    sim_restore(timeline->sim, snapshot->data, snapshot->size);
    do run_tick(clip, receive, context);
    while (has_more(clip) && clock_now() < deadline);
    if (has_more(clip)) sim_save(timeline->sim, snapshot);
    sim_swap_frames(timeline->sim);
    side_simulation_leave(timeline);
    return has_more(clip);
}
