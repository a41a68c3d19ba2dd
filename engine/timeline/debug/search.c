// Searching history for a stop. Simulation only goes forwards, so a search backwards takes one span
// of ticks after another, the latest first, and keeps the last match in each. It cannot bisect,
// since a value may return to what it was. But where it has only watches, it passes over the ticks
// in which their stamps show that they cannot have changed.
#include "base/os/clock.h"
#include "timeline/debug/retrace.h"
#include "timeline/debug/sampler.h"
#include "timeline/run/seek.h"

#include <stdlib.h>
#include <string.h>

typedef struct Comparison {
    uint64_t hash;
    Buffer copy; // kept only while going by line
} Comparison;

struct Search {
    Moment from;
    Goal goal;
    SearchState state;
    Failure failure;

    // The span in progress. Going forward it has no end.
    uint64_t low, high, width;
    uint64_t quiet; // so many ticks just before it are known to leave the watches alone
    bool has_rewound;
    bool is_refining; // it is the one tick that is known to change a watch
    Retrace retrace;
    Buffer snapshot; // between slices

    Comparison *watched;
    bool has_baseline; // `watched` is of the stop numbered `watched_stop`
    int64_t watched_stop;
    int64_t skipped; // stops since that one
    Sampler sampler;

    bool has_finding, is_exact; // not exact if only its tick is known, or a run of stops
    Sampler refiner;            // for running that tick again
    Finding finding;
};

Search *search_create(Moment from, const Goal *goal) {
    Search *search = memory_zeroed(sizeof *search);
    search->from = from;
    search->goal = *goal;
    search->watched = memory_zeroed((goal->watch_count + 1) * sizeof *search->watched);
    search->retrace = (Retrace){.retry = from.retry, .with_draft = goal->is_backwards};

    bool skips_first_tick = !goal->is_backwards && from.stop == MOMENT_END;
    search->low = search->high = from.tick + skips_first_tick;
    search->width = 1;
    return search;
}

void search_destroy(Search *search) {
    if (!search) return;
    for (size_t i = 0; i < search->goal.watch_count; i++) buffer_free(&search->watched[i].copy);
    free(search->watched);
    buffer_free(&search->snapshot);
    buffer_free(&search->finding.before);
    buffer_free(&search->finding.after);
    free(search);
}

static Sim *sim_of_search(const Search *search) {
    return search->retrace.timeline->sim;
}

static bool fail(Search *search, const char *message) {
    search->state = SEARCH_FAILED;
    return failure_set(&search->failure, "%s", message);
}

static void find(Search *search, int64_t stop, Reason reason, size_t index) {
    search->has_finding = true;
    const Retrace *retrace = &search->retrace;
    bool is_vague = reason == REASON_CHANGE && search->skipped > 0;
    search->is_exact = retrace->by_line && !is_vague;
    search->refiner =
        is_vague ? sampler_narrowed(stop, retrace->stops - 1, search->skipped) : (Sampler){0};

    search->finding.moment =
        (Moment){.tick = retrace->next_tick, .stop = stop, .retry = search->from.retry};
    search->finding.reason = reason;
    search->finding.index = index;
}

// Whether a stop of the tick in progress lies on the side of the start that is being searched.
static bool is_in_range(const Search *search, int64_t stop, bool with_start) {
    if (search->retrace.next_tick != search->from.tick) return true;
    if (search->goal.is_backwards) return stop < search->from.stop;
    return stop > search->from.stop || (with_start && stop == search->from.stop);
}

// A change is the doing of the last stop at which the watches were compared.
static bool compare_watch(Search *search, size_t index) {
    Sim *sim = sim_of_search(search);
    const char *subject = search->goal.watches[index];
    Comparison *watched = &search->watched[index];

    uint64_t hash = 0;
    if (!sim_hash_subject(sim, subject, &hash)) return fail(search, sim_error(sim)->message);
    if (search->has_baseline && hash == watched->hash) return true;
    watched->hash = hash;

    bool counts = search->has_baseline &&
                  is_in_range(search, search->watched_stop, search->goal.watches_first_stop);
    if (counts) find(search, search->watched_stop, REASON_CHANGE, index);
    if (!search->retrace.by_line) return true;

    Finding *finding = &search->finding;
    if (counts) {
        buffer_clear(&finding->before);
        buffer_append(&finding->before, watched->copy.data, watched->copy.size);
    }
    sim_copy_subject(sim, subject, &watched->copy);
    if (counts) {
        buffer_clear(&finding->after);
        buffer_append(&finding->after, watched->copy.data, watched->copy.size);
    }
    return true;
}

static bool ends_step(const Search *search, const Stop *stop) {
    const Goal *goal = &search->goal;
    Sim *sim = sim_of_search(search);
    switch (stop->kind) {
    case STOP_ENTER: return true;
    case STOP_LINE: return goal->line_depth == INT32_MAX || sim_depth(sim) <= goal->line_depth;
    case STOP_RETURN: return goal->return_depth > 0 && sim_depth(sim) <= goal->return_depth;
    default: return goal->steps_to_physics && stop->activity == ACTIVITY_PHYSICS;
    }
}

// Whether a stop ends the search by its line, and for which reason.
static bool match_line(const Search *search, const Stop *stop, Reason *reason, size_t *index) {
    const Goal *goal = &search->goal;
    bool begins_line = stop->kind == STOP_ENTER || stop->kind == STOP_LINE;
    for (size_t i = 0; begins_line && i < goal->breakpoint_count; i++) {
        const Breakpoint *point = &goal->breakpoints[i];
        if (point->line != stop->line || strcmp(point->file, stop->file) != 0) continue;
        if (point->condition && !sim_condition_holds(sim_of_search(search), point->condition))
            continue;
        *reason = REASON_BREAKPOINT;
        *index = i;
        return true;
    }
    return goal->is_step && ends_step(search, stop);
}

// A change must not be left in doubt across the end of a tick, or the start of the search.
static bool is_comparison_due(const Search *search, int64_t number) {
    if (!search->has_baseline || !search->retrace.by_line || number == MOMENT_END) return true;

    bool is_at_start = search->retrace.next_tick == search->from.tick &&
                       search->watched_stop <= search->from.stop && number >= search->from.stop;
    return is_at_start || sampler_is_due(&search->sampler, number, search->skipped);
}

static bool compare_watches(Search *search, int64_t number) {
    // The first stop of a tick sees what the end of the last one did.
    bool is_known = number == 0 && search->has_baseline;
    double start = clock_now();
    for (size_t i = 0; !is_known && i < search->goal.watch_count; i++)
        if (!compare_watch(search, i)) return false;
    sampler_count(&search->sampler, clock_now() - start);

    search->has_baseline = true;
    search->skipped = 0;
    search->watched_stop = number;
    return true;
}

static bool visit(void *context, const Stop *stop, int64_t number) {
    Search *search = context;
    const Goal *goal = &search->goal;
    const Sampler *sampler = &search->sampler;
    if (number < sampler->first) return true;

    Reason reason = REASON_STEP;
    size_t index = 0;
    bool is_searched = number != MOMENT_END && is_in_range(search, number, false);
    bool matches =
        is_searched && !sampler->is_narrowed && match_line(search, stop, &reason, &index);

    // A change is the doing of an earlier stop, so it comes before this one's match.
    if (stop->has_variables && goal->watch_count > 0) {
        if (!matches && !is_comparison_due(search, number))
            search->skipped++;
        else if (!compare_watches(search, number))
            return false;
    }
    if (search->has_finding && !goal->is_backwards) return false;
    if (matches) find(search, number, reason, index);

    if (number == MOMENT_END) return true;
    if (sampler->is_narrowed && number >= sampler->last) return false;
    return goal->is_backwards ? is_searched : !matches;
}

static bool compares_whole_ticks(const Goal *goal) {
    return goal->is_backwards && !goal->is_step && goal->breakpoint_count == 0;
}

static bool goes_by_line(const Search *search) {
    uint64_t tick = search->retrace.next_tick;
    bool is_part = tick == search->from.tick && search->from.stop != MOMENT_END;
    return !compares_whole_ticks(&search->goal) || search->is_refining || is_part || tick == 0 ||
           retrace_expects_failure(&search->retrace);
}

// The user's expressions could call anything.
static bool has_left_history(const Search *search) {
    const Retrace *retrace = &search->retrace;
    const Timeline *timeline = retrace->timeline;
    if (retrace->next_tick == 0 || retrace_expects_failure(retrace) || state_is_replay(timeline))
        return false;
    return retrace->check != journal_check(&timeline->journal, retrace->next_tick);
}

// Call with the sim just before the span.
static bool count_quiet_ticks(Search *search) {
    const Goal *goal = &search->goal;
    search->quiet = 0;
    if (!compares_whole_ticks(goal) || search->is_refining || search->low == 0) return true;
    if (search->from.retry != RETRY_NONE) return true;

    Sim *sim = sim_of_search(search);
    uint64_t quiet = search->low - 1;
    for (size_t i = 0; quiet > 0 && i < goal->watch_count; i++) {
        uint64_t ticks = 0;
        if (!sim_subject_quiet_ticks(sim, goal->watches[i], &ticks))
            return fail(search, sim_error(sim)->message);
        if (ticks < quiet) quiet = ticks;
    }
    search->quiet = retrace_plain_ticks(search->retrace.timeline, search->low - 1, quiet);
    return true;
}

// False if the sim cannot go on to another tick.
static bool search_next_tick(Search *search) {
    Retrace *retrace = &search->retrace;
    bool is_searched = retrace->next_tick >= search->low;
    if (retrace->next_tick == search->low && !count_quiet_ticks(search)) return false;

    bool by_line = goes_by_line(search);
    if (by_line) search->has_baseline = false;
    search->skipped = 0;

    bool has_ended = retrace_tick(retrace, is_searched ? visit : NULL, search, by_line);
    if (!has_ended && !retrace->is_cut && !retrace_expects_failure(retrace))
        fail(search, sim_error(sim_of_search(search))->message);
    else if (has_ended && has_left_history(search))
        fail(search, "the game goes another way when it is simulated again; does the expression "
                     "change something?");

    if (is_searched) search->sampler = (Sampler){0};
    retrace->next_tick++;

    // Going to what is found, looking at it and stepping on from it can then all start from here.
    // Nothing has been traced or evaluated since the snapshot.
    bool has_reached_span = retrace->next_tick == search->low && search->goal.is_backwards;
    if (has_reached_span && has_ended && search->state != SEARCH_FAILED)
        seek_add_waypoint(retrace->timeline, retrace->position);
    return has_ended;
}

// Ends the search, or else has it run the finding's tick again, more closely.
static void take_finding(Search *search) {
    search->state = search->is_exact ? SEARCH_FOUND : SEARCH_RUNNING;
    search->has_finding = search->is_exact;
    search->has_rewound = false;
    search->is_refining = true;
    search->low = search->high = search->finding.moment.tick;
    search->sampler = search->refiner;
}

// Chooses the span that comes before this one. They widen, up to the gap between two snapshots,
// because most steps end within a tick or two.
static void next_span(Search *search) {
    const Timeline *timeline = search->retrace.timeline;
    search->has_rewound = search->is_refining = false;
    if (search->from.retry != RETRY_NONE || search->low <= retrace_first_tick(timeline)) {
        search->state = SEARCH_EMPTY;
        return;
    }

    search->high = search->low - 1 - search->quiet;
    if (search->quiet > 0) search->width = UINT64_MAX;
    search->low = 0;
    if (search->high == 0) return;

    uint64_t gap = search->high - snapshots_tick_before(&timeline->snapshots, search->high - 1);
    search->low = search->high + 1 - (search->width < gap ? search->width : gap);
    if (search->width < gap) search->width *= 4;
}

static void run_slice(Search *search, double deadline, uint64_t last_tick) {
    Retrace *retrace = &search->retrace;
    Sim *sim = sim_of_search(search);
    if (search->has_rewound) sim_restore(sim, search->snapshot.data, search->snapshot.size);
    search->has_baseline = false;

    do {
        if (!search->has_rewound) {
            retrace_rewind(retrace, search->low);
            search->has_rewound = true;
            search->has_baseline = false;
        }

        bool can_go_on = search_next_tick(search);
        if (search->state == SEARCH_FAILED) return;

        bool is_backwards = search->goal.is_backwards;
        bool has_ended_span = retrace->next_tick > search->high;
        if (search->has_finding && (has_ended_span || !is_backwards)) {
            take_finding(search);
        } else if (is_backwards) {
            if (has_ended_span) next_span(search);
        } else if (!can_go_on || retrace->next_tick > last_tick) {
            // A tick that failed may yet be mended, and is then searched again.
            search->state = SEARCH_EMPTY;
            search->has_rewound = can_go_on;
            if (!can_go_on) search->low = retrace->next_tick - 1;
        }
    } while (search->state == SEARCH_RUNNING && clock_now() < deadline);

    if (search->has_rewound && search->state != SEARCH_FOUND) sim_save(sim, &search->snapshot);
}

SearchState search_run(Search *search, Timeline *timeline, double seconds, uint64_t last_tick) {
    bool is_backwards = search->goal.is_backwards;
    bool is_retry = search->from.retry != RETRY_NONE;
    if (search->state == SEARCH_EMPTY && !is_backwards && !is_retry) search->state = SEARCH_RUNNING;
    if (search->state != SEARCH_RUNNING) return search->state;

    uint64_t end = is_retry ? search->from.tick : retrace_last_tick(timeline);
    if (last_tick > end || is_retry) last_tick = end;
    uint64_t next = search->has_rewound ? search_tick(search) : search->low;
    bool is_lost = is_retry ? !timeline->playhead.has_game : next < retrace_first_tick(timeline);
    bool is_ahead = is_backwards ? search->high > end : next > last_tick;
    if (timeline->options.history != HISTORY_FULL || is_lost || is_ahead) {
        search->state = SEARCH_EMPTY;
        return search->state;
    }

    search->retrace.timeline = timeline;
    retrace_enter(timeline);
    run_slice(search, clock_now() + seconds, last_tick);
    retrace_leave(timeline);
    return search->state;
}

uint64_t search_tick(const Search *search) {
    uint64_t next = search->retrace.next_tick;
    return search->goal.is_backwards || next < search->low ? search->low : next;
}

const Finding *search_finding(const Search *search) {
    return &search->finding;
}

const char *search_problem(const Search *search) {
    return search->failure.message;
}
