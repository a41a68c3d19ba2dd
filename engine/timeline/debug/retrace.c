#include "timeline/debug/retrace.h"

#include "timeline/run/output.h"
#include "timeline/run/playback.h"
#include "timeline/run/retention.h"

// An endless loop is followed for this many stops, so that its end is the same place each time.
enum { ENDLESS_STOP_LIMIT = 500000 };

uint64_t retrace_first_tick(const Timeline *timeline) {
    return timeline->journal.first.tick == 0 ? 0 : retention_first_tick(timeline) + 1;
}

uint64_t retrace_last_tick(const Timeline *timeline) {
    return timeline->journal.last_tick + timeline->journal.has_failed;
}

uint64_t retrace_plain_ticks(const Timeline *timeline, uint64_t tick, uint64_t most) {
    if (most >= tick) return 0;
    const Playhead *playhead = &timeline->playhead;
    uint64_t changed = journal_last_change(&timeline->journal, tick - most - 1, tick);
    bool has_draft = playhead->draft.count > 0 && playhead->position.tick <= tick;
    if (has_draft && changed < playhead->position.tick) changed = playhead->position.tick;

    uint64_t first = retrace_first_tick(timeline);
    uint64_t kept = changed + 1 > first ? changed + 1 : first;
    return tick > kept ? tick - kept : 0;
}

bool retrace_expects_failure(const Retrace *retrace) {
    const Timeline *timeline = retrace->timeline;
    return retrace->retry != RETRY_NONE || !timeline->playhead.has_game ||
           retrace->next_tick > timeline->journal.last_tick;
}

void retrace_enter(Timeline *timeline) {
    if (timeline->playhead.has_game) side_simulation_enter(timeline);
    sim_set_drawing(timeline->sim, false);
}

void retrace_leave(Timeline *timeline) {
    output_deliver(timeline, DELIVER_NOTHING);
    sim_set_drawing(timeline->sim, timeline->options.drawing);
    if (timeline->playhead.has_game) side_simulation_leave(timeline);
}

void retrace_rewind(Retrace *retrace, uint64_t tick) {
    Timeline *timeline = retrace->timeline;
    if (retrace->retry != RETRY_NONE) {
        sim_restore(timeline->sim, timeline->present.data, timeline->present.size);
        retrace->next_tick = tick;
        return;
    }

    bool has_snapshot = tick > 0 && snapshots_restore(&timeline->snapshots, timeline->sim, tick - 1,
                                                      &retrace->position);
    retrace->next_tick = has_snapshot ? retrace->position.tick + 1 : 0;
}

static bool visit_stop(void *context, const Stop *stop) {
    Retrace *retrace = context;
    retrace->is_cut = retrace->stops == retrace->stop_limit ||
                      !retrace->visit(retrace->context, stop, retrace->stops++);
    return !retrace->is_cut;
}

// Call before each start, tick or change. False if the visitor wants no more.
static bool begin_run(Retrace *retrace, Activity activity, bool has_game) {
    Sim *sim = retrace->timeline->sim;
    sim_trace(sim, activity, NULL, NULL);
    if (!retrace->visit) return true;

    Stop stop = {.kind = STOP_ENGINE, .activity = activity, .has_variables = has_game};
    if (!visit_stop(retrace, &stop)) return false;

    // A reload that works runs code only in trials and in a staging area, so it is one stop.
    bool is_opaque = activity == ACTIVITY_RELOAD && retrace->retry == RETRY_NONE;
    if (retrace->by_line && !is_opaque) sim_trace(sim, activity, visit_stop, retrace);
    return true;
}

static bool run_change(Retrace *retrace, const Event *event) {
    Activity activity = ACTIVITY_START;
    if (event->type == EVENT_RELOAD) activity = ACTIVITY_RELOAD;
    if (event->type == EVENT_EVAL) activity = ACTIVITY_CONSOLE;
    return begin_run(retrace, activity, true) && sim_apply(retrace->timeline->sim, event);
}

// Those that the journal has at the position.
static bool run_changes(Retrace *retrace) {
    for (Position *position = &retrace->position;; position->entry++) {
        const JournalEntry *entry = journal_entry(&retrace->timeline->journal, position->entry);
        if (!entry || entry->tick != position->tick || entry_is_input(entry)) return true;
        if (!entry->is_hash && !run_change(retrace, &entry->event)) return false;
    }
}

static bool run_draft(Retrace *retrace) {
    const Playhead *playhead = &retrace->timeline->playhead;
    if (!retrace->with_draft || retrace->next_tick != playhead->position.tick) return true;
    if (!retrace->visit) return true;

    for (size_t i = 0; i < playhead->draft.count; i++)
        if (!run_change(retrace, &playhead->draft.items[i].event)) return false;
    return true;
}

static bool run_start(Retrace *retrace) {
    Timeline *timeline = retrace->timeline;
    retrace->position = (Position){0};
    return begin_run(retrace, ACTIVITY_START, false) &&
           sim_start(timeline->sim, timeline->journal.start_revision);
}

static bool run_game_tick(Retrace *retrace) {
    Timeline *timeline = retrace->timeline;
    if (!begin_run(retrace, ACTIVITY_INPUT, true)) return false;

    Position *position = &retrace->position;
    for (;; position->entry++) {
        const JournalEntry *entry = journal_entry(&timeline->journal, position->entry);
        if (!entry || entry->tick != position->tick) break;
        sim_apply(timeline->sim, &entry->event);
    }

    position->tick++;
    if (!sim_tick(timeline->sim)) return false;
    retrace->check = sim_check(timeline->sim);
    return true;
}

static bool run_retry(Retrace *retrace) {
    Timeline *timeline = retrace->timeline;
    if (retrace->retry == RETRY_REDRAW)
        return begin_run(retrace, ACTIVITY_DRAW, true) && sim_draw_again(timeline->sim);

    const Faults *faults = &timeline->faults;
    const Entries *failed = retrace->retry == RETRY_EVAL ? &faults->eval : &faults->load;
    return failed->count > 0 && run_change(retrace, &failed->items[0].event);
}

static bool is_endless(const Retrace *retrace) {
    const Timeline *timeline = retrace->timeline;
    const ScriptError *error =
        retrace->retry == RETRY_EVAL ? &timeline->eval.error : state_error(timeline);
    return retrace_expects_failure(retrace) && (!error || error->kind == SCRIPT_ERROR_TIME);
}

bool retrace_tick(Retrace *retrace, RetraceVisitor *visit, void *context, bool by_line) {
    Timeline *timeline = retrace->timeline;
    bool is_retry = retrace->retry != RETRY_NONE;

    // A snapshot may have been taken before the last changes of its tick.
    retrace->visit = NULL;
    retrace->is_cut = false;
    if (!is_retry && retrace->next_tick > 0 && !run_changes(retrace)) return false;
    output_deliver(timeline, DELIVER_NOTHING);

    retrace->visit = visit;
    retrace->context = context;
    retrace->by_line = by_line;
    retrace->stops = 0;
    retrace->stop_limit = is_endless(retrace) ? ENDLESS_STOP_LIMIT : MOMENT_END;

    bool succeeded = false;
    if (is_retry)
        succeeded = run_retry(retrace);
    else if (retrace->next_tick == 0 ? run_start(retrace) : run_game_tick(retrace))
        succeeded = run_changes(retrace) && run_draft(retrace);
    sim_trace(timeline->sim, ACTIVITY_TICK, NULL, NULL);

    Stop end = {.kind = STOP_ENGINE, .has_variables = true};
    retrace->stops++;
    if (succeeded && visit && !visit(context, &end, MOMENT_END)) retrace->is_cut = true;
    return succeeded && !retrace->is_cut;
}
