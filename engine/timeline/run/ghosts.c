#include "timeline/run/ghosts.h"

#include "base/os/clock.h"
#include "sim/inspect.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"

#include <stdlib.h>

static void free_paths(Ghosts *ghosts) {
    for (size_t i = 0; i < ghosts->items.count; i++) {
        free(ghosts->items.items[i].path.points.items);
        free(ghosts->items.items[i].path.angles.items);
        free(ghosts->items.items[i].before.points.items);
        free(ghosts->items.items[i].before.angles.items);
    }
    free(ghosts->items.items);
}

void ghosts_free(Ghosts *ghosts) {
    free_paths(ghosts);
    buffer_free(&ghosts->origin);
    side_simulation_free(&ghosts->side);
}

// A body that stays chosen keeps its paths.
static Ghost take_ghost(Ghosts *ghosts, uint64_t body) {
    Ghost taken = {.body = body};
    for (size_t i = 0; i < ghosts->items.count; i++) {
        Ghost *ghost = &ghosts->items.items[i];
        if (ghost->body != body) continue;
        taken = *ghost;
        *ghost = (Ghost){0};
        break;
    }
    return taken;
}

void ghosts_choose(Ghosts *ghosts, const uint64_t *bodies, size_t count, int ticks) {
    if (count > GHOST_LIMIT) count = GHOST_LIMIT;
    if (ticks > GHOST_TICK_LIMIT) ticks = GHOST_TICK_LIMIT;
    if (ticks < 1) ticks = 1;

    bool is_same = count == ghosts->items.count && ticks == ghosts->ticks;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = ghosts->items.items[i].body == bodies[i];
    if (is_same) return;

    Ghosts chosen = {.ticks = ticks, .is_stale = true, .is_edited = ghosts->is_edited};
    for (size_t i = 0; i < count; i++) *ARRAY_PUSH(chosen.items) = take_ghost(ghosts, bodies[i]);
    ghosts_free(ghosts);
    *ghosts = chosen;
}

// False once the future is long enough. It ends at a restart, which gives ids to other bodies.
static bool add_to_future(Journal *future, const JournalEntry *entry) {
    if (!entry_is_play(entry)) return true;
    if (!entry_is_input(entry) && entry->tick < future->last_tick) future->last_tick = entry->tick;
    if (entry->tick >= future->last_tick) return false;
    entries_add(&future->entries, *entry);
    return true;
}

// Fills `future` with a reload of the latest code, if the game does not have it yet, and then the
// recorded input. Returns whether it has the reload.
static bool plan_future(const Timeline *timeline, Journal *future) {
    Position present = timeline->playhead.position;
    journal_free(future);
    future->last_tick = present.tick + (uint64_t)timeline->ghosts.ticks;

    Event reload = {.type = EVENT_RELOAD, .revision = timeline->latest.revision};
    bool needs_reload = sim_revision(timeline->sim) != reload.revision;
    if (needs_reload) entries_add_event(&future->entries, present.tick, &reload);

    // The input is in the rest of the journal, and then beyond its end.
    bool wants_more = true;
    uint64_t end = journal_end(&timeline->journal).entry;
    for (uint64_t i = present.entry; wants_more && i < end; i++)
        wants_more = add_to_future(future, journal_entry(&timeline->journal, i));

    const Entries *reversed = &timeline->future_input.reversed;
    for (size_t i = reversed->count; wants_more && i > 0; i--)
        wants_more = add_to_future(future, &reversed->items[i - 1]);

    return needs_reload;
}

static GhostPath *traced_path(Ghosts *ghosts, size_t index) {
    Ghost *ghost = &ghosts->items.items[index];
    return ghosts->traces_before ? &ghost->before : &ghost->path;
}

static void begin_trace(Ghosts *ghosts, uint64_t tick, bool traces_before) {
    ghosts->is_tracing = true;
    ghosts->traces_before = traces_before;

    // The reload is the first entry, so starting after it leaves the old code in place.
    ghosts->side.position = (Position){.tick = tick, .entry = traces_before ? 1 : 0};
    buffer_clear(&ghosts->side.snapshot);

    for (size_t i = 0; i < ghosts->items.count; i++) {
        traced_path(ghosts, i)->first_tick = tick;
        traced_path(ghosts, i)->points.count = 0;
    }
}

void ghosts_begin(Timeline *timeline) {
    Ghosts *ghosts = &timeline->ghosts;

    // Half a path, as when a slider is dragged, is not worth comparing with.
    bool keeps_paths = ghosts->is_edited && !ghosts->is_tracing;
    ghosts->is_stale = false;
    ghosts->is_edited = false;
    if (ghosts->items.count == 0) return;

    bool lacks_before = false;
    for (size_t i = 0; i < ghosts->items.count; i++) {
        Ghost *ghost = &ghosts->items.items[i];
        if (keeps_paths) {
            GhostPath older = ghost->before;
            ghost->before = ghost->path;
            ghost->path = older;
        }
        if (ghosts->is_tracing && ghosts->traces_before) ghost->before.points.count = 0;
        ghost->path.points.count = 0;
        lacks_before |= ghost->before.points.count == 0;
    }

    // With no path from before the edit to compare with, one is traced first.
    bool needs_reload = plan_future(timeline, &ghosts->side.journal);
    sim_save(timeline->sim, &ghosts->origin);
    begin_trace(ghosts, timeline->playhead.position.tick, needs_reload && lacks_before);
}

bool ghosts_extend_path(GhostPath *path, const Sim *sim, uint64_t id, uint64_t tick) {
    if (path->points.count == 0) path->first_tick = tick;
    if (path->first_tick + path->points.count != tick) return false;

    Vec2 point;
    double angle = 0;
    const Watched *watched = watch_find(sim_watches(sim), id);
    if (watched && watched->type == WATCHED_VEC)
        point = watched->value;
    else if (!sim_body_pose(sim, id, &point, &angle))
        return true;

    path->angles.count = path->points.count;
    *ARRAY_PUSH(path->points) = point;
    *ARRAY_PUSH(path->angles) = angle;
    return true;
}

// False when every path has ended.
static bool add_points(Timeline *timeline) {
    Ghosts *ghosts = &timeline->ghosts;
    bool has_open_path = false;
    for (size_t i = 0; i < ghosts->items.count; i++)
        has_open_path |=
            ghosts_extend_path(traced_path(ghosts, i), timeline->sim, ghosts->items.items[i].body,
                               ghosts->side.position.tick);
    return has_open_path;
}

// False when the trace is complete.
static bool trace_slice(Timeline *timeline, double deadline) {
    SideSimulation *side = &timeline->ghosts.side;
    bool is_new = side->snapshot.size == 0;
    const Buffer *from = is_new ? &timeline->ghosts.origin : &side->snapshot;
    sim_restore(timeline->sim, from->data, from->size);
    if (is_new) add_points(timeline);

    do {
        bool has_ticked = side->position.tick < side->journal.last_tick &&
                          playback_tick(timeline, &side->journal, &side->position);
        bool goes_on = has_ticked && add_points(timeline);
        output_deliver(timeline, DELIVER_NOTHING);
        if (!goes_on) return false;
    } while (clock_now() < deadline);

    sim_save(timeline->sim, &side->snapshot);
    return true;
}

bool ghosts_trace(Timeline *timeline, double deadline) {
    Ghosts *ghosts = &timeline->ghosts;
    if (!ghosts->is_tracing) return false;

    side_simulation_enter(timeline);
    ghosts->is_tracing = trace_slice(timeline, deadline);
    side_simulation_leave(timeline);

    // The paths under the latest code follow those under the old, from the same tick.
    if (!ghosts->is_tracing && ghosts->traces_before)
        begin_trace(ghosts, ghosts->side.journal.entries.items[0].tick, false);
    return ghosts->is_tracing;
}
