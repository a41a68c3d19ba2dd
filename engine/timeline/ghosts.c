#include "base/os/clock.h"
#include "timeline/state.h"

#include <stdlib.h>

static void free_paths(Ghosts *ghosts) {
    for (size_t i = 0; i < ghosts->items.count; i++) {
        free(ghosts->items.items[i].path.points.items);
        free(ghosts->items.items[i].before.points.items);
    }
    free(ghosts->items.items);
}

void ghosts_free(Ghosts *ghosts) {
    free_paths(ghosts);
    buffer_free(&ghosts->origin);
    side_simulation_free(&ghosts->side_simulation);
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

void timeline_set_ghosts(Timeline *timeline, const uint64_t *bodies, size_t count, int ticks) {
    Ghosts *ghosts = &timeline->ghosts;
    if (count > GHOST_LIMIT) count = GHOST_LIMIT;
    ticks = ticks < 1 ? 1 : (ticks > GHOST_TICK_LIMIT ? GHOST_TICK_LIMIT : ticks);
    bool is_same = count == ghosts->items.count && ticks == ghosts->ticks;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = ghosts->items.items[i].body == bodies[i];
    if (is_same) return;
    Ghosts chosen = {.ticks = ticks, .is_stale = true, .is_edited = ghosts->is_edited};
    for (size_t i = 0; i < count; i++) *ARRAY_PUSH(chosen.items) = take_ghost(ghosts, bodies[i]);
    ghosts_free(ghosts);
    *ghosts = chosen;
}

const Ghost *timeline_ghosts(const Timeline *timeline, size_t *count) {
    *count = timeline->ghosts.items.count;
    return timeline->ghosts.items.items;
}

// False once the future is long enough. It ends at a restart, which gives ids to other bodies.
static bool add_to_future(Journal *future, const Entry *entry) {
    if (!entry_is_play(entry)) return true;
    if (!entry_is_input(entry) && entry->tick < future->last_tick) future->last_tick = entry->tick;
    if (entry->tick >= future->last_tick) return false;
    entries_add(&future->entries, *entry);
    return true;
}

// Today's code, if the game does not have it yet, and then the recorded input.
static bool plan_future(const Timeline *timeline, Journal *future) {
    uint64_t tick = timeline->position.tick;
    journal_free(future);
    future->last_tick = tick + (uint64_t)timeline->ghosts.ticks;
    bool needs_reload = sim_revision(timeline->sim) != timeline->today;
    if (needs_reload)
        entries_add_event(&future->entries, tick,
                          &(Event){.type = EVENT_RELOAD, .revision = timeline->today});
    bool wants_more = true;
    for (uint64_t i = timeline->position.entry; wants_more && journal_entry(&timeline->journal, i);
         i++)
        wants_more = add_to_future(future, journal_entry(&timeline->journal, i));
    for (size_t i = timeline->future_input.reversed.count; wants_more && i-- > 0;)
        wants_more = add_to_future(future, &timeline->future_input.reversed.items[i]);
    return needs_reload;
}

static GhostPath *traced_path(Ghosts *ghosts, size_t index) {
    Ghost *ghost = &ghosts->items.items[index];
    return ghosts->traces_before ? &ghost->before : &ghost->path;
}

static void begin_trace(Ghosts *ghosts, uint64_t tick, bool traces_before) {
    ghosts->is_tracing = true;
    ghosts->traces_before = traces_before;
    // The reload is the first entry.
    ghosts->side_simulation.position = (Position){tick, traces_before ? 1 : 0};
    buffer_clear(&ghosts->side_simulation.snapshot);
    for (size_t i = 0; i < ghosts->items.count; i++) {
        traced_path(ghosts, i)->first_tick = tick;
        traced_path(ghosts, i)->points.count = 0;
    }
}

void ghosts_begin(Timeline *timeline) {
    Ghosts *ghosts = &timeline->ghosts;
    // Half a path, as when a slider is dragged, is not worth comparing with.
    bool keeps_paths = ghosts->is_edited && !ghosts->is_tracing;
    ghosts->is_stale = ghosts->is_edited = false;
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
    bool needs_reload = plan_future(timeline, &ghosts->side_simulation.journal);
    sim_save(timeline->sim, &ghosts->origin);
    begin_trace(ghosts, timeline->position.tick, needs_reload && lacks_before);
}

// False when every path has ended. A body that is yet to be spawned starts its path later.
static bool add_points(Timeline *timeline) {
    Ghosts *ghosts = &timeline->ghosts;
    uint64_t tick = ghosts->side_simulation.position.tick;
    bool has_open_path = false;
    for (size_t i = 0; i < ghosts->items.count; i++) {
        GhostPath *path = traced_path(ghosts, i);
        Vec2 point;
        if (path->points.count == 0) path->first_tick = tick;
        if (path->first_tick + path->points.count != tick) continue;
        has_open_path = true;
        if (sim_body_position(timeline->sim, ghosts->items.items[i].body, &point))
            *ARRAY_PUSH(path->points) = point;
    }
    return has_open_path;
}

// False when the trace is complete.
static bool trace_slice(Timeline *timeline, double deadline) {
    SideSimulation *side_simulation = &timeline->ghosts.side_simulation;
    bool is_new = side_simulation->snapshot.size == 0;
    const Buffer *from = is_new ? &timeline->ghosts.origin : &side_simulation->snapshot;
    sim_restore(timeline->sim, from->data, from->size);
    if (is_new) add_points(timeline);
    do {
        bool goes_on =
            side_simulation->position.tick < side_simulation->journal.last_tick &&
            playback_tick(timeline, &side_simulation->journal, &side_simulation->position) &&
            add_points(timeline);
        output_deliver(timeline, DELIVER_NOTHING);
        if (!goes_on) return false;
    } while (clock_now() < deadline);
    sim_save(timeline->sim, &side_simulation->snapshot);
    return true;
}

bool ghosts_trace(Timeline *timeline, double deadline) {
    Ghosts *ghosts = &timeline->ghosts;
    if (!ghosts->is_tracing) return false;
    side_simulation_enter(timeline);
    ghosts->is_tracing = trace_slice(timeline, deadline);
    side_simulation_leave(timeline);
    if (!ghosts->is_tracing && ghosts->traces_before)
        begin_trace(ghosts, ghosts->side_simulation.journal.entries.items[0].tick, false);
    return ghosts->is_tracing;
}
