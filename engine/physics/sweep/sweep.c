// Runs the sweep: in one strict order of time or, for very many bodies, in bands of the grid.
//
// A band takes the events that stay well inside it, on a thread of its own, and defers the rest
// with everything that follows from them. A last round then takes what was deferred. Bands depend
// on the bodies alone, so the result does not depend on the number of threads.
#include "physics/sweep/sweep.h"

#include "physics/broadphase/kernels.h"
#include "physics/solver/warm_start.h"
#include "physics/sweep/events.h"
#include "physics/sweep/speculation.h"
#include "physics/sweep/time_of_impact.h"
#include "physics/sweep/windows.h"

enum { BODIES_PER_BAND = 12 * 1024, MAX_BANDS = WORKSPACE_MAX_TASKS - 1 };

// The limit on Finder.work: for each body, more for each of the first few thousand, and to spare.
enum {
    WORK_EACH = 12 * 1000,
    WORK_EACH_OF_FEW = 100 * 1000,
    FEW_BODIES = 5000,
    SPARE_WORK = 20 * 1000 * 1000
};

// In a fast or dense crowd, most of a speculative batch is spoiled. After such a batch, this many
// buckets are taken without one.
enum { SPECULATION_PAUSE = 16 };

// A crush has more deep pairs than this, and one for every four bodies.
enum { SPARE_DEEP_PAIRS = 64 };

// An index of the warm starts pays for itself if more than one body in so many is active.
enum { INDEX_ONE_IN = 32 };

// A calm body that moves less than this many radii has met every wall in the solver.
#define SHORT_TRAVEL 0.1F

typedef struct Sweep {
    Step *step;
    bool joins;       // the first pairs come from a join, or else from a search by each active body
    bool all_passive; // so there are no first pairs
    bool all_active;  // so no flags need be read
    const uint32_t *warm_start_index;
    uint32_t band_count;
    Sweeper *sweepers;    // the bands, and then the last round
    uint32_t *boundaries; // each one's first slot, and then the end
} Sweep;

// Two passive bodies cannot meet in any way that is not known already.
static inline bool is_passive(const Body *body) {
    if (body->flags & BODY_SENSOR) return false;
    if (body->flags & (BODY_ASLEEP | BODY_CALM)) return true;
    bool turns = (body->flags & BODY_SHAPED) && body->spin != 0;
    return (body->flags & BODY_FIXED) && vec2_is_zero(body->velocity) && !turns;
}

static inline bool is_active(const Body *body) {
    return (body->flags & BODY_SOLID) && !is_passive(body);
}

// Of a slot whose path may leave Grid.clear.
static bool may_meet_wall(const Step *step, uint32_t slot) {
    const Grid *grid = step->grid;
    const Body *body = &step->world->bodies[grid->body[slot]];
    uint32_t flags = body->flags;
    float travel = fabsf(grid->dx[slot]) + fabsf(grid->dy[slot]);
    float size = grid->radius[slot];
    if (flags & BODY_SHAPED) {
        travel += (float)(fabs(body->spin) * body->radius * step->dt);
        size = (float)rigid_thickness(step->world, grid->body[slot]);
    }

    bool walls_are_inert = !step->walls_move && !step->walls_sense;
    bool settled = (flags & BODY_CALM) && travel < SHORT_TRAVEL * size;
    bool parked = (flags & (BODY_FIXED | BODY_CHANGED)) == BODY_FIXED && travel == 0;
    return !(settled && walls_are_inert) && !parked && !(flags & BODY_ASLEEP);
}

static void predict_first_walls(Sweeper *sweeper, uint32_t first, uint32_t end) {
    enum { PREFETCH_AHEAD = 8 };
    const Grid *grid = sweeper->step->grid;
    if (sweeper->world->walls.count == 0) return;

    uint32_t slot = grid->kernels->next_outside(grid, first, end);
    while (slot < end && !sweeper_is_over_budget(sweeper)) {
        if (slot + PREFETCH_AHEAD < end) {
            uint32_t coming = grid->body[slot + PREFETCH_AHEAD];
            world_prefetch_body(sweeper->world, coming);
            __builtin_prefetch(&sweeper->step->tracks[coming]);
            workspace_prefetch_shortlist(sweeper->step->workspace, coming);
            if (sweeper->world->flags_in_use & BODY_SHAPED)
                rigid_prefetch(sweeper->world, grid->body[slot + PREFETCH_AHEAD / 2]);
        }
        if (may_meet_wall(sweeper->step, slot)) predict_walls(sweeper, grid->body[slot]);
        slot = grid->kernels->next_outside(grid, slot + 1, end);
    }
}

static void drop_passive_pairs(Finder *finder, const Body *bodies) {
    Pair *pairs = finder->pairs.items;
    size_t kept = 0;
    for (size_t i = 0; i < finder->pairs.count; i++)
        if (!is_passive(&bodies[pairs[i].a]) || !is_passive(&bodies[pairs[i].b]))
            pairs[kept++] = pairs[i];
    finder->pairs.count = kept;
}

static void predict_from_join(const Sweep *sweep, Sweeper *sweeper, uint32_t slot, uint32_t end) {
    const Body *bodies = sweeper->world->bodies;
    Finder *finder = &sweeper->finder;
    while (slot < end && !sweeper_is_over_budget(sweeper)) {
        slot = grid_join(finder, slot, end);
        for (size_t i = 0; i < finder->pairs.count; i++) {
            __builtin_prefetch(&bodies[finder->pairs.items[i].a]);
            __builtin_prefetch(&bodies[finder->pairs.items[i].b]);
        }

        if (!sweep->all_active) drop_passive_pairs(finder, bodies);
        predict_first_pairs(sweeper);
    }
}

static void predict_from_active_bodies(Sweeper *sweeper) {
    const World *world = sweeper->world;
    Finder *finder = &sweeper->finder;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!is_active(&world->bodies[index])) continue;
        if (sweeper_is_over_budget(sweeper)) return;

        // Two active bodies find each other, and the lower takes the pair.
        grid_search(finder, index, index, 0);
        for (size_t i = 0; i < finder->pairs.count; i++) {
            uint32_t other = finder->pairs.items[i].b;
            if (other > index || is_passive(&world->bodies[other]))
                predict_pair(sweeper, index, other);
        }
    }
}

static void predict_first_events(void *context, uint32_t task) {
    const Sweep *sweep = context;
    Sweeper *sweeper = &sweep->sweepers[task];
    uint32_t first = sweep->boundaries[task];
    uint32_t end = sweep->boundaries[task + 1];
    SCRATCH_RESERVE(sweeper->queue.scratch, sweeper->queue.events, (end - first) / 2);

    if (sweep->joins)
        predict_from_join(sweep, sweeper, first, end);
    else if (!sweep->all_passive)
        predict_from_active_bodies(sweeper);
    predict_first_walls(sweeper, first, end);
}

// Takes the events on the queue, and all that follow from them, a bucket at a time.
static void take_all_events(Sweeper *sweeper) {
    EventQueue *queue = &sweeper->queue;
    if (queue->events.count == 0) return;

    SpeculativeBatch *batch = SCRATCH_ZEROED(queue->scratch, SpeculativeBatch, 1);
    event_queue_open(queue, 0, sweeper->step->dt);

    uint32_t pause = 0;
    for (;;) {
        uint32_t numbers[SPECULATIVE_BOUNCES];
        uint32_t count = event_queue_open_bucket(queue, numbers, SPECULATIVE_BOUNCES);
        if (count == 0) return;

        if (pause > 0 || !sweeper->step->workspace->speculates) {
            events_take_bucket(sweeper, numbers, count);
            if (pause > 0) pause--;
        } else if (!speculation_take_bucket(sweeper, batch, numbers, count)) {
            pause = SPECULATION_PAUSE;
        }
    }
}

static void run_band(void *context, uint32_t task) {
    const Sweep *sweep = context;
    const Grid *grid = sweep->step->grid;
    Sweeper *band = &sweep->sweepers[task];
    uint32_t first = sweep->boundaries[task];
    uint32_t end = sweep->boundaries[task + 1];
    band->finder.first_slot = first;
    band->finder.end_slot = end;

    // It owns all but a little more than a row of cells at each end.
    uint32_t border = grid->levels[0].width + 2;
    uint32_t first_cell = grid->cell[first];
    uint32_t last_cell = grid->cell[end - 1];
    if (first_cell + 2 * border < last_cell) {
        band->first_own = grid->starts[first_cell + border];
        band->end_own = grid->starts[last_cell + 1 - border];
    }

    take_all_events(band);
}

// An event between levels goes to the band of its body in the first level, which defers it in turn.
static void hand_events_to_bands(Sweep *sweep, Sweeper *last) {
    const uint32_t *slots = sweep->step->grid->slots;
    SweepEvents *events = &last->queue.events;
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        const SweepEvent *event = &events->items[i];
        uint32_t slot = slots[event->a];
        if (!collider_is_wall(event->b) && slots[event->b] < slot) slot = slots[event->b];

        uint32_t band = 0;
        while (band < sweep->band_count && slot >= sweep->boundaries[band + 1]) band++;

        if (band < sweep->band_count)
            event_queue_add(&sweep->sweepers[band].queue, event);
        else
            events->items[kept++] = *event;
    }
    events->count = kept;
}

static void run_bands(Sweep *sweep, Sweeper *last) {
    hand_events_to_bands(sweep, last);
    jobs_run(sweep->step->workspace->jobs, sweep->band_count, run_band, sweep);

    // The last round must reach as far as any band has turned a path.
    for (const Sweeper *band = sweep->sweepers; band < last; band++) {
        last->finder.reach[0] = greater_float(last->finder.reach[0], band->finder.reach[0]);
        for (size_t i = 0; i < band->deferred.count; i++)
            event_queue_add(&last->queue, &band->deferred.items[i]);
    }
}

static uint32_t count_active(const World *world) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++)
        count += is_active(&world->bodies[index]);
    return count;
}

// Decides how to find the first pairs.
static void survey(Sweep *sweep) {
    Step *step = sweep->step;
    if (!(step->world->flags_in_use & (BODY_ASLEEP | BODY_CALM | BODY_FIXED))) {
        sweep->all_active = true;
        sweep->joins = true;
        return;
    }

    uint32_t active = step->all_calm ? 0 : count_active(step->world);
    sweep->all_passive = active == 0;
    sweep->joins = active > step->grid->count / 4;
    if (active > step->grid->count / INDEX_ONE_IN)
        sweep->warm_start_index = warm_starts_index(step->world, step->scratch);

    // A join looks only in adjacent cells, which the solver's new paths may have outgrown.
    if (sweep->joins && step->grid->outgrown) grid_build(step);
}

// The bands share the first level evenly, and the last round begins with the other levels.
static void divide_into_bands(Sweep *sweep) {
    const Grid *grid = sweep->step->grid;
    uint32_t slots = grid->levels[0].count;
    uint32_t bands = sweep->joins ? slots / BODIES_PER_BAND : 0;
    if (bands < 2) bands = 0;
    if (bands > MAX_BANDS) bands = MAX_BANDS;

    sweep->band_count = bands;
    sweep->boundaries = SCRATCH_ZEROED(sweep->step->scratch, uint32_t, bands + 2);
    for (uint32_t i = 1; i <= bands; i++)
        sweep->boundaries[i] = (uint32_t)((uint64_t)slots * i / bands);
    sweep->boundaries[bands + 1] = grid->count;
}

static void make_sweepers(Sweep *sweep) {
    Step *step = sweep->step;
    const Grid *grid = step->grid;
    uint32_t bands = sweep->band_count;
    uint64_t few = grid->count < FEW_BODIES ? grid->count : FEW_BODIES;
    uint64_t budget = (uint64_t)WORK_EACH * grid->count + WORK_EACH_OF_FEW * few + SPARE_WORK;

    // The solver does not tell the grid of a change to a calm body's path that is within the
    // margin.
    float scale = step->world->flags_in_use & BODY_CALM ? GRID_NEIGHBOUR_SCALE : 1;

    sweep->sweepers = SCRATCH_ARRAY(step->scratch, Sweeper, bands + 1);
    for (uint32_t i = 0; i <= bands; i++) {
        Scratch *scratch = &step->workspace->task_scratch[i];
        sweep->sweepers[i] = (Sweeper){
            .step = step,
            .world = step->world,
            .kernels = sweep_kernels(step->workspace->wide_lanes),
            .finder = grid_finder(grid, scratch, scale),
            .queue = {.scratch = scratch},
            .warm_start_index = sweep->warm_start_index,
            .window_end = step->dt,
            .budget = i < bands ? budget / bands : budget,
        };
    }
}

static void collect_results(const Sweep *sweep) {
    Workspace *workspace = sweep->step->workspace;
    for (uint32_t i = 0; i <= sweep->band_count; i++) {
        const Sweeper *sweeper = &sweep->sweepers[i];
        workspace->stats.work += sweeper->finder.work;
        workspace->stats.bounces += sweeper->bounces;
        sweep->step->some_halted |= sweeper->has_halted;
        for (size_t n = 0; n < sweeper->contact_events.count; n++)
            *ARRAY_PUSH(workspace->contact_events) = sweeper->contact_events.items[n];
    }
}

// Bodies that have no room press on each other without end, and would use up the budget of every
// step. So from a step that does that, and for as long as many pairs are deep, the sweep leaves
// those pairs to the solver, and halts a body as soon as it is jammed.
static void watch_for_crush(const Sweep *sweep) {
    World *world = sweep->step->world;
    bool is_overworked = world->is_crushed;
    uint64_t deep_pairs = 0;
    for (uint32_t i = 0; i <= sweep->band_count; i++) {
        is_overworked |= sweeper_is_over_budget(&sweep->sweepers[i]);
        deep_pairs += sweep->sweepers[i].deep_pairs;
    }
    world->is_crushed =
        is_overworked && deep_pairs > SPARE_DEEP_PAIRS + sweep->step->grid->count / 4;
}

// These two are false if too many paths cross.

static bool run_whole(Sweep *sweep) {
    jobs_run(sweep->step->workspace->jobs, sweep->band_count + 1, predict_first_events, sweep);
    for (uint32_t i = 0; i <= sweep->band_count; i++)
        if (sweeper_is_over_budget(&sweep->sweepers[i])) return false;

    Sweeper *last = &sweep->sweepers[sweep->band_count];
    if (sweep->band_count > 0) run_bands(sweep, last);
    take_all_events(last);
    return true;
}

static bool run_in_windows(const Sweep *sweep, uint32_t windows) {
    const Step *step = sweep->step;
    const World *world = step->world;
    bool *passive = SCRATCH_ARRAY(step->scratch, bool, world->details.limit);
    for (uint32_t index = 0; index < world->details.limit; index++)
        passive[index] = is_passive(&world->bodies[index]);

    Sweeper *sweeper = sweep->sweepers;
    predict_first_walls(sweeper, 0, step->grid->count);
    return !sweeper_is_over_budget(sweeper) && windows_run(sweeper, windows, passive);
}

bool sweep_run(Step *step) {
    if (step->grid->count == 0) return true;

    Sweep sweep = {.step = step};
    survey(&sweep);
    divide_into_bands(&sweep);
    make_sweepers(&sweep);

    uint32_t windows = sweep.joins && sweep.band_count == 0 ? windows_count(step) : 1;
    if (!(windows > 1 ? run_in_windows(&sweep, windows) : run_whole(&sweep)))
        return step_refuse_crowd(step);

    collect_results(&sweep);
    watch_for_crush(&sweep);
    if (step_has_too_many_contact_events(step)) return step_refuse_crowd(step);
    return true;
}
