// Makes the bounces of a speculative batch in between the other events of its bucket.
//
// A bounce that is not spoiled waits outside the queue, and is made, in any order with its fellows,
// before the first queued event that is later than it. One that is spoiled, may meet a wall, or
// ties with a queued event joins the queue, with its place in the batch as SweepEvent.note.
#include "physics/sweep/speculation.h"

#include "physics/sweep/band.h"
#include "physics/sweep/events.h"
#include "physics/sweep/time_of_impact.h"

// The progress through a bucket. Masks have a bit for each bounce of the batch.
typedef struct BatchProgress {
    Sweeper *sweeper;
    SpeculativeBatch *batch;
    uint64_t waiting; // neither made nor queued
    uint64_t made;    // from what the batch holds
    uint32_t coming;  // the next event of the next bucket to prefetch
} BatchProgress;

// Does what grid_update would.
static inline void copy_path_to_grid(const Grid *grid, float *reach, const SpeculativeBatch *batch,
                                     int side, size_t bounce) {
    size_t slot = batch->slots[side][bounce];
    size_t level = batch->levels[side][bounce];
    grid->x[slot] = batch->x[side][bounce];
    grid->y[slot] = batch->y[side][bounce];
    grid->dx[slot] = batch->dx[side][bounce];
    grid->dy[slot] = batch->dy[side][bounce];
    grid->radius[slot] = batch->radius[side][bounce];
    reach[level] = greater_float(batch->reach[side][bounce], reach[level]);
}

static void make_bounces(BatchProgress *progress, uint64_t bounces) {
    Sweeper *sweeper = progress->sweeper;
    const SpeculativeBatch *batch = progress->batch;
    progress->waiting &= ~bounces;
    progress->made |= bounces;

    // Copies, which the loop's stores cannot be taken to change.
    const Grid grid = *sweeper->step->grid;
    Body *bodies = sweeper->world->bodies;
    Track *tracks = sweeper->step->tracks;
    float *reach = sweeper->finder.reach;
    uint32_t coming = progress->coming;

    uint32_t count = 0;
    for (; bounces; bounces &= bounces - 1) {
        size_t bounce = lowest_bit(bounces);
        if (coming != NO_INDEX) coming = sweeper_prefetch_event(sweeper, coming);
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            size_t index = batch->bodies[side][bounce];
            copy_path_to_grid(&grid, reach, batch, side, bounce);
            bounce_make(&bodies[index], &tracks[index], &batch->rebounds[side][bounce],
                        batch->times[bounce], batch->impacts[side][bounce]);
        }
        count++;
    }

    progress->coming = coming;
    sweeper->finder.work += (uint64_t)WORK_OF_AN_IMPACT * count;
    sweeper->bounces += count;
}

// Gives those of the bounces that are waiting their places in the order of time.
static void queue_bounces(BatchProgress *progress, uint64_t bounces) {
    bounces &= progress->waiting;
    progress->waiting &= ~bounces;

    for (; bounces; bounces &= bounces - 1) {
        uint32_t bounce = lowest_bit(bounces);
        event_queue_make_due(&progress->sweeper->queue, progress->batch->numbers[bounce], bounce);
    }
}

// Makes the waiting bounces that come before a time, and leaves ties to the queue.
static void catch_up(BatchProgress *progress, double time) {
    const SpeculativeBatch *batch = progress->batch;
    uint64_t earlier = 0;
    uint64_t tied = 0;
    for (size_t first = 0; first < batch->count; first += WIDE_WIDTH) {
        Wide times = wide_load(batch->times + first);
        earlier |= (uint64_t)wide_bits((WideMask)(times < time)) << first;
        tied |= (uint64_t)wide_bits((WideMask)(times == time)) << first;
    }

    make_bounces(progress, earlier & progress->waiting);
    queue_bounces(progress, tied);
}

// A body that has been deferred takes its later bounces with it.
static void spoil_deferred(const Body *bodies, SpeculativeBatch *batch) {
    for (uint32_t bounce = 0; bounce < batch->count; bounce++) {
        const Body *a = &bodies[batch->bodies[0][bounce]];
        const Body *b = &bodies[batch->bodies[1][bounce]];
        if ((a->flags | b->flags) & BODY_DEFERRED) batch_spoil(batch, bounce);
    }
}

// Takes an event the ordinary way, and spoils the bounces that it may have changed.
static void take_and_spoil(BatchProgress *progress, const SweepEvent *event) {
    Sweeper *sweeper = progress->sweeper;
    SpeculativeBatch *batch = progress->batch;
    bool any_left = batch_unspoiled(batch) & ~progress->made;
    size_t deferred_before = sweeper->deferred.count;

    bool turned[2];
    events_take(sweeper, event, turned);
    if (sweeper->kicks.count > 0) batch->spoiled = UINT64_MAX;

    for (int side = 0; side < 2; side++) {
        if (!any_left || !turned[side]) continue;
        uint32_t index = event_collider(event, side);
        float from = sweeper_share_passed(sweeper, index);
        sweeper->kernels->spoil_near(&sweeper->finder, batch, index, from);
    }
    if (sweeper->deferred.count > deferred_before) spoil_deferred(sweeper->world->bodies, batch);
}

static void take_next_event(BatchProgress *progress) {
    Sweeper *sweeper = progress->sweeper;
    SpeculativeBatch *batch = progress->batch;
    if (progress->waiting) catch_up(progress, event_queue_next_time(&sweeper->queue));

    SweepEvent event = event_queue_take(&sweeper->queue);
    if (sweeper_is_over_budget(sweeper)) batch->spoiled = UINT64_MAX;

    uint64_t bounce = event.note == NO_INDEX ? 0 : 1ULL << event.note;
    if (bounce & batch_unspoiled(batch) & ~progress->made) {
        sweeper->now = event.time;
        make_bounces(progress, bounce);
        if (batch->outside[0] & bounce) predict_walls(sweeper, event.a);
        if (batch->outside[1] & bounce) predict_walls(sweeper, event.b);
    } else {
        take_and_spoil(progress, &event);
    }

    queue_bounces(progress, batch->spoiled);
}

// The bits of the events that a band must defer.
static uint64_t barred_events(const Sweeper *sweeper, const uint32_t *numbers, uint32_t count) {
    if (!sweeper_is_band(sweeper)) return 0;

    uint64_t barred = 0;
    for (uint32_t i = 0; i < count; i++) {
        const SweepEvent *event = &sweeper->queue.events.items[numbers[i]];
        barred |= (uint64_t)!sweeper_may_take(sweeper, event) << i;
    }
    return barred;
}

bool speculation_take_bucket(Sweeper *sweeper, SpeculativeBatch *batch, const uint32_t *numbers,
                             uint32_t count) {
    EventQueue *queue = &sweeper->queue;
    uint64_t barred = barred_events(sweeper, numbers, count);
    sweeper->kernels->speculate(sweeper->step, &sweeper->finder, queue, numbers, count, barred,
                                batch);
    if (sweeper_is_over_budget(sweeper)) batch->spoiled = UINT64_MAX;

    BatchProgress progress = {
        .sweeper = sweeper,
        .batch = batch,
        .waiting = batch_all(batch),
        .coming = event_queue_coming(queue),
    };
    for (uint32_t i = 0; i < batch->other_count; i++)
        event_queue_make_due(queue, batch->others[i], NO_INDEX);
    queue_bounces(&progress, batch->spoiled | batch->outside[0] | batch->outside[1]);

    while (queue->due.count > 0) take_next_event(&progress);
    make_bounces(&progress, progress.waiting);
    while (progress.coming != NO_INDEX)
        progress.coming = sweeper_prefetch_event(sweeper, progress.coming);

    for (size_t i = 0; i < batch->follow_up_count; i++) {
        const SweepEvent *follow_up = &batch->follow_ups[i];
        if (progress.made >> follow_up->note & 1) event_queue_add(queue, follow_up);
    }

    uint32_t spoiled = (uint32_t)__builtin_popcountll(batch->spoiled & batch_all(batch));
    return 2 * spoiled <= batch->count;
}
