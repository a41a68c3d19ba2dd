// Runs the sweep: in one strict order of time or, for very many bodies, in bands of the grid.
//
// A band takes the events that stay well inside it, on a thread of its own, and defers the rest
// with everything that follows from them. A last round then takes what was deferred. Bands depend
// on the bodies alone, so the result does not depend on the number of threads.
#include "physics/sweep/sweep.h"
#include "physics/broadphase/kernels.h"
#include "physics/sweep/sweeper.h"

#include <string.h>

enum { BODIES_PER_BAND = 12 * 1024, MAX_BANDS = WORKSPACE_MAX_TASKS - 1 };
// The limit on Finder.work: for each body, for each of the first few thousand, and in all.
enum { WORK_EACH = 12 * 1000, WORK_EACH_OF_FEW = 100 * 1000, FEW = 5000, WORK = 20 * 1000 * 1000 };

// A calm body that moves less than this many radii has met every wall in the solver.
#define SHORT_TRAVEL 0.1F

typedef struct Sweep {
    Step *step;
    bool joins; // or else only those that are not passive search
    bool all_passive;
    bool all_active; // so no flags need be read
    uint32_t band_count;
    Sweeper *sweepers;  // the bands, and the last round
    uint32_t *boundary; // each one's first slot, and the end
} Sweep;

// Two such bodies cannot meet in any way that is not known already.
static inline bool is_passive(const Body *body) {
    if (body->flags & BODY_SENSOR) return false;
    if (body->flags & (BODY_ASLEEP | BODY_CALM)) return true;
    return (body->flags & BODY_FIXED) && vec2_is_zero(body->velocity);
}

static void predict_walls_of_slots(Sweeper *sweeper, uint32_t first, uint32_t end) {
    const Step *step = sweeper->step;
    const Grid *grid = step->grid;
    if (sweeper->world->walls.count == 0) return;
    for (uint32_t slot = first; (slot = grid->kernels->next_outside(grid, slot, end)) < end;
         slot++) {
        uint32_t flags = sweeper->world->bodies[grid->body[slot]].flags;
        float travel = fabsf(grid->dx[slot]) + fabsf(grid->dy[slot]);
        bool settled = (flags & BODY_CALM) && travel < SHORT_TRAVEL * grid->radius[slot] &&
                       !step->walls_move && !step->walls_sense;
        bool parked = (flags & (BODY_FIXED | BODY_CHANGED)) == BODY_FIXED && travel == 0;
        if (!settled && !parked && !(flags & BODY_ASLEEP)) predict_walls(sweeper, grid->body[slot]);
    }
}

static void join_slots(const Sweep *sweep, Sweeper *sweeper, uint32_t slot, uint32_t end) {
    const Body *bodies = sweeper->world->bodies;
    while (slot < end && !sweeper_is_over_budget(sweeper)) {
        slot = grid_join(&sweeper->finder, slot, end);
        Pair *pairs = sweeper->finder.pairs.items;
        size_t count = sweeper->finder.pairs.count, active = sweep->all_active ? count : 0;
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(&bodies[pairs[i].a]);
            __builtin_prefetch(&bodies[pairs[i].b]);
        }
        for (size_t i = active; i < count; i++)
            if (!is_passive(&bodies[pairs[i].a]) || !is_passive(&bodies[pairs[i].b]))
                pairs[active++] = pairs[i];
        sweeper->finder.pairs.count = active;
        predict_first_pairs(sweeper);
    }
}

static void search_from_active(Sweeper *sweeper) {
    const World *world = sweeper->world;
    for (uint32_t index = 0; index < world->details.limit && !sweeper_is_over_budget(sweeper);
         index++) {
        if (!(world->bodies[index].flags & BODY_SOLID) || is_passive(&world->bodies[index]))
            continue;
        grid_search(&sweeper->finder, index, index, 0);
        for (size_t i = 0; i < sweeper->finder.pairs.count; i++) {
            uint32_t other = sweeper->finder.pairs.items[i].b;
            if (other > index || is_passive(&world->bodies[other]))
                predict_pair(sweeper, index, other);
        }
    }
}

static void predict_first_events(void *context, uint32_t task) {
    const Sweep *sweep = context;
    Sweeper *sweeper = &sweep->sweepers[task];
    uint32_t first = sweep->boundary[task], end = sweep->boundary[task + 1];
    SCRATCH_RESERVE(sweeper->queue.scratch, sweeper->queue.events, (end - first) / 2);
    if (sweep->joins)
        join_slots(sweep, sweeper, first, end);
    else if (!sweep->all_passive)
        search_from_active(sweeper);
    predict_walls_of_slots(sweeper, first, end);
}

static void run_band(void *context, uint32_t task) {
    const Sweep *sweep = context;
    Sweeper *band = &sweep->sweepers[task];
    const Grid *grid = sweep->step->grid;
    uint32_t first = band->finder.first_slot = sweep->boundary[task];
    uint32_t end = band->finder.end_slot = sweep->boundary[task + 1];
    uint32_t row = grid->levels[0].width + 2;
    if (grid->cell[first] + 2 * row < grid->cell[end - 1]) {
        band->first_own = grid->starts[grid->cell[first] + row];
        band->end_own = grid->starts[grid->cell[end - 1] + 1 - row];
    }
    events_take_all(band);
}

// An event between levels goes to the band of its body in the first level, which defers it in turn.
static void hand_to_bands(Sweep *sweep, Sweeper *last) {
    const uint32_t *slots = sweep->step->grid->slots;
    SweepEvents *events = &last->queue.events;
    size_t kept = 0;
    for (const SweepEvent *event = events->items; event < events->items + events->count; event++) {
        uint32_t slot = slots[event->a], band = 0;
        if (!collider_is_wall(event->b) && slots[event->b] < slot) slot = slots[event->b];
        while (band < sweep->band_count && slot >= sweep->boundary[band + 1]) band++;
        if (band < sweep->band_count)
            event_queue_add(&sweep->sweepers[band].queue, event);
        else
            events->items[kept++] = *event;
    }
    events->count = kept;
}

static void run_bands(Sweep *sweep, Sweeper *last) {
    hand_to_bands(sweep, last);
    jobs_run(sweep->step->workspace->jobs, sweep->band_count, run_band, sweep);
    for (const Sweeper *band = sweep->sweepers; band < last; band++) {
        last->finder.reach[0] = (float)greater(last->finder.reach[0], band->finder.reach[0]);
        for (size_t i = 0; i < band->deferred.count; i++)
            event_queue_add(&last->queue, &band->deferred.items[i]);
    }
}

// Decides how to find the first events.
static void survey(Sweep *sweep) {
    Step *step = sweep->step;
    const World *world = step->world;
    sweep->joins = sweep->all_active =
        !(world->flags_in_use & (BODY_ASLEEP | BODY_CALM | BODY_FIXED));
    if (sweep->all_active) return;
    uint32_t active = 0;
    for (const Body *body = world->bodies;
         !step->all_calm && body < world->bodies + world->details.limit; body++)
        active += (body->flags & BODY_SOLID) && !is_passive(body);
    sweep->all_passive = active == 0;
    sweep->joins = active > step->grid->count / 4;
    if (sweep->joins && step->grid->outgrown) grid_build(step);
}

static void make_sweepers(Sweep *sweep) {
    Step *step = sweep->step;
    const Grid *grid = step->grid;
    uint32_t usual = grid->levels[0].count, bands = sweep->joins ? usual / BODIES_PER_BAND : 0;
    bands = bands < 2 ? 0 : (bands > MAX_BANDS ? MAX_BANDS : bands);
    sweep->band_count = bands;
    float scale = step->world->flags_in_use & BODY_CALM ? 1 + NEIGHBOUR_MARGIN / 2 : 1;
    sweep->sweepers = SCRATCH_ARRAY(step->scratch, Sweeper, bands + 1);
    sweep->boundary = SCRATCH_ZEROED(step->scratch, uint32_t, bands + 2);
    for (uint32_t i = 1; i <= bands; i++)
        sweep->boundary[i] = (uint32_t)((uint64_t)usual * i / bands);
    sweep->boundary[bands + 1] = grid->count;
    for (uint32_t i = 0; i <= bands; i++) {
        Scratch *scratch = &step->workspace->task_scratch[i];
        uint64_t budget = (uint64_t)WORK_EACH * grid->count + WORK +
                          (uint64_t)WORK_EACH_OF_FEW * (grid->count < FEW ? grid->count : FEW);
        sweep->sweepers[i] = (Sweeper){step,
                                       step->world,
                                       sweep_kernels(step->workspace->wide_lanes),
                                       grid_finder(grid, scratch, scale),
                                       {scratch},
                                       .budget = i < bands ? budget / bands : budget};
    }
}

static bool collect_contact_events(const Sweep *sweep) {
    Workspace *workspace = sweep->step->workspace;
    for (uint32_t i = 0; i <= sweep->band_count; i++) {
        const Sweeper *sweeper = &sweep->sweepers[i];
        workspace->stats.bounces += sweeper->bounces;
        for (size_t n = 0; n < sweeper->contact_events.count; n++)
            *ARRAY_PUSH(workspace->contact_events) = sweeper->contact_events.items[n];
    }
    return !step_has_too_many_contact_events(sweep->step);
}

bool sweep_run(Step *step) {
    if (step->grid->count == 0) return true;
    Sweep sweep = {step};
    survey(&sweep);
    make_sweepers(&sweep);
    jobs_run(step->workspace->jobs, sweep.band_count + 1, predict_first_events, &sweep);
    for (uint32_t i = 0; i <= sweep.band_count; i++)
        if (sweeper_is_over_budget(&sweep.sweepers[i])) return step_refuse_crowd(step);

    Sweeper *last = &sweep.sweepers[sweep.band_count];
    if (sweep.band_count > 0) run_bands(&sweep, last);
    events_take_all(last);
    return collect_contact_events(&sweep) || step_refuse_crowd(step);
}
