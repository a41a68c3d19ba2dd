// Takes a sweeper's events in time order, a bucket at a time. The plain bounces of a bucket are
// worked out together, and made in between its other events; that changes no result.
#include "physics/sweep/kernels.h"
#include "physics/sweep/sweeper.h"

// Where most of a bucket is foreseen in vain, as in a fast or dense crowd, so many are not tried.
enum { PAUSE = 16 };

static inline bool is_band(const Sweeper *sweeper) {
    return sweeper->finder.end_slot != 0;
}

static bool is_in_band(const Sweeper *band, uint32_t index) {
    uint32_t slot = band->step->grid->slots[index];
    return slot >= band->finder.first_slot && slot < band->finder.end_slot;
}

// Whether a band may look at the body: it is the band's, or no band's.
static bool is_readable(const Sweeper *band, uint32_t collider) {
    return collider_is_wall(collider) || is_in_band(band, collider) ||
           band->step->grid->level_numbers[collider] > 0;
}

static bool is_own(const Sweeper *band, uint32_t collider) {
    if (collider_is_wall(collider)) return true;
    uint32_t slot = band->step->grid->slots[collider], flags = band->world->bodies[collider].flags;
    if (flags & BODY_FIXED) return true;
    return slot >= band->first_own && slot < band->end_own &&
           !(flags & (BODY_DEFERRED | BODY_ASLEEP));
}

static void defer(Sweeper *band, const SweepEvent *event) {
    *SCRATCH_PUSH(band->queue.scratch, band->deferred) = *event;
    if (is_in_band(band, event->a)) band->world->bodies[event->a].flags |= BODY_DEFERRED;
    if (!collider_is_wall(event->b) && is_in_band(band, event->b))
        band->world->bodies[event->b].flags |= BODY_DEFERRED;
}

static inline bool is_stale(const Sweeper *sweeper, const SweepEvent *event) {
    bool stale = sweeper_track(sweeper, event->a)->impacts != event->impacts_a;
    if (collider_is_wall(event->b)) return stale;
    return stale | (sweeper_track(sweeper, event->b)->impacts != event->impacts_b);
}

static inline bool is_known_stale(const Sweeper *sweeper, const SweepEvent *event) {
    if (is_band(sweeper) && !(is_readable(sweeper, event->a) && is_readable(sweeper, event->b)))
        return false;
    return is_stale(sweeper, event);
}

static inline bool is_for_another(const Sweeper *sweeper, const SweepEvent *event) {
    return is_band(sweeper) && !(is_readable(sweeper, event->a) && is_readable(sweeper, event->b) &&
                                 is_own(sweeper, event->a) && is_own(sweeper, event->b));
}

// `skip` is left to the caller.
static void predict_again(Sweeper *sweeper, uint32_t index, uint32_t skip) {
    if (sweeper_is_over_budget(sweeper)) return;
    const Track *track = &sweeper->step->tracks[index];
    Finder *finder = &sweeper->finder;
    if (grid_search(finder, index, skip, (float)(track->time * sweeper->step->inverse_dt)))
        predict_pairs(sweeper, finder->pairs.items, finder->pairs.count);
    else
        defer(sweeper, &(SweepEvent){track->time, index, index, track->impacts, track->impacts,
                                     EVENT_SEARCH});
}

static bool bounce_plainly(Sweeper *sweeper, const SweepEvent *event) {
    if (!event_is_pair_impact(event) || sweeper_is_over_budget(sweeper)) return false;
    const Step *step = sweeper->step;
    Body *bodies = sweeper->world->bodies;
    if (bounce_is_ruled_out(&bodies[event->a], &bodies[event->b],
                            world_detail(sweeper->world, event->a),
                            world_detail(sweeper->world, event->b)))
        return false;
    Bouncers sides[2];
    for (int side = 0; side < 2; side++) {
        uint32_t index = side ? event->b : event->a;
        FOR_WIDE(lane) {
            sides[side].bodies[lane] = &bodies[index];
            sides[side].details[lane] = world_detail(sweeper->world, index);
            sides[side].tracks[lane] = sweeper_track(sweeper, index);
        }
        const Track *track = sides[side].tracks[0];
        if (track->strain >= WORN_STRAIN || track->loss >= WORN_LOSS) return false;
    }
    Rebounds rebounds[2];
    if (!bounce_work_out(&sides[0], &sides[1], wide_of(event->time), rebounds)) return false;
    for (int side = 0; side < 2; side++) {
        uint32_t index = side ? event->b : event->a;
        const Rebounds *all = &rebounds[side];
        const Track *old = sides[side].tracks[0];
        Quad more = {(float)all->shift.x[0], (float)all->shift.y[0], (float)all->strain[0],
                     (float)all->loss[0]};
        Rebound rebound = {{all->position.x[0], all->position.y[0]},
                           {all->velocity.x[0], all->velocity.y[0]},
                           old->acceleration,
                           old->sums + more};
        bounce_make(&bodies[index], &step->tracks[index], &rebound, event->time, old->impacts);
        Path path = step_path(step, index);
        grid_update(&sweeper->finder, index, &path, bodies[index].radius, step->dt,
                    event->time * step->inverse_dt);
    }
    sweeper->bounces++;
    return true;
}

// `batch` is NULL if none of its bounces is left.
static void take_unforeseen(Sweeper *sweeper, const SweepEvent *event, SpeculativeBatch *batch) {
    const Step *step = sweeper->step;
    if (is_known_stale(sweeper, event)) return;
    if (is_for_another(sweeper, event)) {
        defer(sweeper, event);
        return;
    }
    sweeper->now = event->time;
    if (event->kind == EVENT_SEARCH) {
        predict_again(sweeper, event->a, event->a);
        return;
    }
    sweeper->finder.work += WORK_OF_AN_IMPACT;
    bool turned[2] = {true, true};
    if (!bounce_plainly(sweeper, event)) impact_resolve(sweeper, event, turned);
    uint32_t colliders[2] = {event->a, event->b};
    for (int side = 0; side < 2; side++) {
        uint32_t index = colliders[side];
        if (!turned[side]) continue;
        if (batch)
            sweeper->kernels->spoil(&sweeper->finder, batch, index,
                                    (float)(step->tracks[index].time * step->inverse_dt));
        if (!grid_is_in_the_clear(step->grid, index) &&
            !(sweeper->world->bodies[index].flags & BODY_HALTED))
            predict_walls(sweeper, index);
        predict_again(sweeper, index, colliders[!side]);
    }
    // Two that have just parted can meet again only if their paths curve differently.
    if (!collider_is_wall(event->b) && (turned[0] || turned[1]) &&
        !vec2_equal(step_acceleration(step, event->a), step_acceleration(step, event->b)))
        predict_pair(sweeper, event->a, event->b);
}

// Does what grid_update would.
static inline void take_turn(const Grid *grid, float *reach, const SpeculativeBatch *batch,
                             size_t place, int side) {
    size_t slot = batch->slots[side][place], level = batch->levels[side][place];
    grid->x[slot] = batch->x[side][place];
    grid->y[slot] = batch->y[side][place];
    grid->dx[slot] = batch->dx[side][place];
    grid->dy[slot] = batch->dy[side][place];
    grid->radius[slot] = batch->radius[side][place];
    float wanted = batch->reach[side][place];
    reach[level] = wanted > reach[level] ? wanted : reach[level];
}

// The progress through a bucket. Masks are as in SpeculativeBatch.
typedef struct Round {
    Sweeper *sweeper;
    SpeculativeBatch *batch;
    uint64_t waiting; // not made yet, and free to be made in any order
    uint64_t made;
    uint32_t coming; // the next event of the next bucket to fetch
} Round;

// Starts loading what an event will need, and returns the next in its bucket.
static inline uint32_t fetch(const Sweeper *sweeper, uint32_t number) {
    const SweepEvent *events = sweeper->queue.events.items, *event = &events[number];
    uint32_t a = event->a, b = collider_is_wall(event->b) ? a : event->b, next = event->next;
    __builtin_prefetch(&events[next == NO_INDEX ? number : next]);
    sweeper_fetch(sweeper, a);
    sweeper_fetch(sweeper, b);
    return next;
}

static void make_bounces(Round *round, uint64_t bounces) {
    Sweeper *sweeper = round->sweeper;
    const SpeculativeBatch *batch = round->batch;
    const Grid grid = *sweeper->step->grid;
    Body *bodies = sweeper->world->bodies;
    Track *tracks = sweeper->step->tracks;
    float *reach = sweeper->finder.reach;
    uint32_t coming = round->coming, count = 0;
    round->waiting &= ~bounces;
    round->made |= bounces;
    for (; bounces; bounces &= bounces - 1, count++) {
        size_t place = (size_t)__builtin_ctzll(bounces);
        if (coming != NO_INDEX) coming = fetch(sweeper, coming);
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            size_t index = batch->bodies[side][place];
            take_turn(&grid, reach, batch, place, side);
            bounce_make(&bodies[index], &tracks[index], &batch->rebounds[side][place],
                        batch->times[place], batch->impacts[side][place]);
        }
    }
    round->coming = coming;
    sweeper->finder.work += (uint64_t)WORK_OF_AN_IMPACT * count;
    sweeper->bounces += count;
}

// Gives waiting bounces their places in the order of time.
static void make_due(Round *round, uint64_t bounces) {
    for (bounces &= round->waiting, round->waiting &= ~bounces; bounces; bounces &= bounces - 1) {
        uint32_t place = (uint32_t)__builtin_ctzll(bounces);
        event_queue_make_due(&round->sweeper->queue, round->batch->numbers[place], place);
    }
}

// Makes the waiting bounces that come before a time.
static void catch_up(Round *round, double time) {
    uint64_t earlier = 0, level = 0;
    for (size_t first = 0; first < round->batch->count; first += WIDE_WIDTH) {
        Wide times;
        memcpy(&times, round->batch->times + first, sizeof times);
        earlier |= (uint64_t)wide_bits((WideMask)(times < time)) << first;
        level |= (uint64_t)wide_bits((WideMask)(times == time)) << first;
    }
    make_bounces(round, earlier & round->waiting);
    make_due(round, level);
}

// A body that has been deferred takes its later bounces with it.
static void spoil_deferred(Round *round) {
    const Body *bodies = round->sweeper->world->bodies;
    SpeculativeBatch *batch = round->batch;
    for (uint32_t i = 0; i < batch->count; i++)
        if ((bodies[batch->bodies[0][i]].flags | bodies[batch->bodies[1][i]].flags) & BODY_DEFERRED)
            batch->spoiled |= 1ULL << i;
}

static void take_due(Round *round) {
    Sweeper *sweeper = round->sweeper;
    SpeculativeBatch *batch = round->batch;
    if (round->waiting) catch_up(round, event_queue_next_time(&sweeper->queue));
    SweepEvent event = event_queue_take(&sweeper->queue);
    if (sweeper_is_over_budget(sweeper)) batch->spoiled = UINT64_MAX;
    uint64_t sound = batch_all(batch) & ~(batch->spoiled | round->made);
    if (event.note != NO_INDEX && (sound >> event.note & 1)) {
        sweeper->now = event.time;
        make_bounces(round, 1ULL << event.note);
        if (batch->outside[0] >> event.note & 1) predict_walls(sweeper, event.a);
        if (batch->outside[1] >> event.note & 1) predict_walls(sweeper, event.b);
    } else {
        size_t deferred = sweeper->deferred.count;
        take_unforeseen(sweeper, &event, sound ? batch : NULL);
        if (sweeper->deferred.count > deferred) spoil_deferred(round);
    }
    make_due(round, batch->spoiled);
}

static void take_bucket(Sweeper *sweeper, SpeculativeBatch *batch) {
    EventQueue *queue = &sweeper->queue;
    Round round = {sweeper, batch, batch_all(batch), 0, event_queue_coming(queue)};
    for (uint32_t i = 0; i < batch->other_count; i++)
        event_queue_make_due(queue, batch->others[i], NO_INDEX);
    if (sweeper_is_over_budget(sweeper)) batch->spoiled = UINT64_MAX;
    // One that may go on to meet a wall can set off more within the bucket.
    make_due(&round, batch->spoiled | batch->outside[0] | batch->outside[1]);
    while (queue->due.count > 0) take_due(&round);
    make_bounces(&round, round.waiting);
    while (round.coming != NO_INDEX) round.coming = fetch(sweeper, round.coming);
    for (size_t i = 0; i < batch->follow_up_count; i++)
        if (round.made >> batch->follow_ups[i].note & 1)
            event_queue_add(queue, &batch->follow_ups[i]);
}

static void take_in_order(Sweeper *sweeper, const uint32_t *numbers, uint32_t count) {
    EventQueue *queue = &sweeper->queue;
    for (uint32_t i = 0; i < count; i++)
        if (!is_known_stale(sweeper, &queue->events.items[numbers[i]]))
            event_queue_make_due(queue, numbers[i], NO_INDEX);

    uint32_t coming = event_queue_coming(queue);
    while (queue->due.count > 0) {
        if (coming != NO_INDEX) coming = fetch(sweeper, coming);
        SweepEvent event = event_queue_take(queue);
        take_unforeseen(sweeper, &event, NULL);
    }
    while (coming != NO_INDEX) coming = fetch(sweeper, coming);
}

void events_take_all(Sweeper *sweeper) {
    EventQueue *queue = &sweeper->queue;
    if (queue->events.count == 0) return;
    SpeculativeBatch *batch = SCRATCH_ZEROED(queue->scratch, SpeculativeBatch, 1);
    event_queue_open(queue, sweeper->step->dt);
    uint32_t numbers[SPECULATIVE_BOUNCES], pause = 0;
    for (uint32_t count;
         (count = event_queue_open_bucket(queue, numbers, SPECULATIVE_BOUNCES)) > 0;) {
        if (pause > 0 || !sweeper->step->workspace->speculates) {
            pause -= pause > 0;
            take_in_order(sweeper, numbers, count);
            continue;
        }
        uint64_t barred = 0;
        for (uint32_t i = 0; is_band(sweeper) && i < count; i++)
            barred |= (uint64_t)is_for_another(sweeper, &queue->events.items[numbers[i]]) << i;
        sweeper->kernels->speculate(sweeper->step, &sweeper->finder, queue, numbers, count, barred,
                                    batch);
        take_bucket(sweeper, batch);
        uint32_t spoiled = (uint32_t)__builtin_popcountll(batch->spoiled & batch_all(batch));
        if (2 * spoiled > batch->count) pause = PAUSE;
    }
}
