#include "physics/sweep/windows.h"

#include "physics/sweep/events.h"
#include "physics/sweep/time_of_impact.h"

enum { SAMPLES = 32, MAX_WINDOWS = 64, FEWEST_BODIES = 256, BUCKET_ROOM = 64 };

// With fewer bodies than this in a cell, speculative batches gain more than windows would.
#define LEAST_CROWDING 8.0
// What windows aim for, where the costs of searching and of building grids are in balance.
#define BODIES_PER_CELL 0.5

uint32_t windows_count(const Step *step) {
    const Grid *grid = step->grid;
    const GridLevel *level = grid->levels;
    if (!step->workspace->windows || level->count < FEWEST_BODIES) return 1;
    if (!grid_groups_meet(level->group, level->group)) return 1;

    double crowding = 0;
    double radius = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t slot = (uint32_t)((uint64_t)level->count * (2 * i + 1) / (2 * SAMPLES));
        const uint32_t *starts = &grid->starts[grid->cell[slot]];
        crowding += (double)(starts[1] - starts[0]) / SAMPLES;
        radius += (double)grid->radius[slot] / SAMPLES;
    }

    if (crowding < LEAST_CROWDING) return 1;

    // Cells shrink with the window, until they are about as small as the bodies.
    double wanted = lesser(sqrt(crowding / BODIES_PER_CELL), level->reach / (2 * radius));
    return (uint32_t)maths_clamp(wanted, 1, MAX_WINDOWS);
}

static bool is_still_passive(const Sweeper *sweeper, const bool *passive, uint32_t index) {
    return passive[index] && sweeper_track(sweeper, index)->impacts == 0;
}

static bool has_just_left(const Sweeper *sweeper, uint32_t index, uint32_t other) {
    const LastPartner *partner = &sweeper->partners[index];
    return partner->other == other && partner->own_impacts > 0 &&
           partner->own_impacts == sweeper_track(sweeper, index)->impacts &&
           partner->other_impacts == sweeper_track(sweeper, other)->impacts;
}

// Whether a sweep without windows would have looked at the pair, as its paths are now.
static bool is_candidate(const Sweeper *sweeper, const bool *passive, Pair pair) {
    if (is_still_passive(sweeper, passive, pair.a) && is_still_passive(sweeper, passive, pair.b))
        return false;
    return !has_just_left(sweeper, pair.a, pair.b) && !has_just_left(sweeper, pair.b, pair.a);
}

// False once the work of all the windows' joins, which `work` sums, is over the budget.
static bool predict_window(Sweeper *sweeper, const bool *passive, uint64_t *work) {
    Finder *finder = &sweeper->finder;
    uint32_t count = finder->grid->count;
    for (uint32_t slot = 0; slot < count && *work <= sweeper->budget;) {
        uint64_t before = finder->work;
        slot = grid_join(finder, slot, count);
        for (size_t i = 0; i < finder->pairs.count; i++) {
            Pair pair = finder->pairs.items[i];
            if (is_candidate(sweeper, passive, pair)) predict_pair(sweeper, pair.a, pair.b);
        }
        *work += finder->work - before;
    }
    return *work <= sweeper->budget;
}

static void take_window(Sweeper *sweeper, double span) {
    EventQueue *queue = &sweeper->queue;
    event_queue_open(queue, sweeper->window_start, span);
    uint32_t numbers[BUCKET_ROOM];
    for (uint32_t count; (count = event_queue_open_bucket(queue, numbers, COUNT_OF(numbers)));)
        events_take_bucket(sweeper, numbers, count);

    // The next queue begins with the events with walls that this window has left.
    SweepEvents left = sweeper->deferred;
    sweeper->deferred = queue->events;
    sweeper->deferred.count = 0;
    queue->events = left;
    queue->buckets = NULL;
    queue->current = 0;
}

bool windows_run(Sweeper *sweeper, uint32_t count, const bool *passive) {
    Step *step = sweeper->step;
    Finder *finder = &sweeper->finder;
    sweeper->partners = SCRATCH_ZEROED(step->scratch, LastPartner, step->world->details.limit);
    size_t mark = step->scratch->used;
    double span = step->dt / count;
    uint64_t join_work = 0;

    for (uint32_t window = 0; window < count; window++) {
        sweeper->now = sweeper->window_start = span * window;
        sweeper->window_end = window + 1 < count ? span * (window + 1) : step->dt;

        scratch_rewind(step->scratch, mark);
        grid_build_window(step, sweeper->window_start, span);
        finder->reach = grid_finder(step->grid, finder->scratch, finder->scale).reach;

        if (!predict_window(sweeper, passive, &join_work)) return false;
        take_window(sweeper, span);
    }
    return true;
}
