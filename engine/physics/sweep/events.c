// An event is never removed from the queue. It holds the counts of impacts that its bodies had when
// it was predicted, and is dropped as stale if either has changed by its turn.
#include "physics/sweep/events.h"

#include "physics/sweep/band.h"
#include "physics/sweep/impact.h"
#include "physics/sweep/rigid_impact.h"
#include "physics/sweep/time_of_impact.h"

static inline bool is_known_stale(const Sweeper *sweeper, const SweepEvent *event) {
    if (!sweeper_may_read(sweeper, event)) return false;

    bool stale = sweeper_track(sweeper, event->a)->impacts != event->impacts_a;
    if (collider_is_wall(event->b)) return stale;
    return stale | (sweeper_track(sweeper, event->b)->impacts != event->impacts_b);
}

// Predicts a turned body's impacts with every other but `skip`. A band defers a search that would
// leave its slots.
static void predict_again(Sweeper *sweeper, uint32_t index, uint32_t skip) {
    if (sweeper_is_over_budget(sweeper)) return;

    Finder *finder = &sweeper->finder;
    if (grid_search(finder, index, skip, sweeper_share_passed(sweeper, index))) {
        predict_pairs(sweeper, finder->pairs.items, finder->pairs.count);
        return;
    }

    const Track *track = &sweeper->step->tracks[index];
    SweepEvent search = {
        .time = track->time,
        .a = index,
        .b = index,
        .impacts_a = track->impacts,
        .impacts_b = track->impacts,
        .kind = EVENT_SEARCH,
    };
    band_defer(sweeper, &search);
}

// Gives a body the rebound in the first lane.
static inline void make_rebound(Sweeper *sweeper, uint32_t index, const Rebounds *rebounds,
                                double time) {
    const Step *step = sweeper->step;
    Body *body = &sweeper->world->bodies[index];
    const Track *old = sweeper_track(sweeper, index);
    Quad added = {(float)rebounds->shift.x[0], (float)rebounds->shift.y[0],
                  (float)rebounds->strain[0], (float)rebounds->loss[0]};
    Rebound rebound = {
        .position = {rebounds->position.x[0], rebounds->position.y[0]},
        .velocity = {rebounds->velocity.x[0], rebounds->velocity.y[0]},
        .acceleration = old->acceleration,
        .sums = old->sums + added,
    };
    bounce_make(body, &step->tracks[index], &rebound, time, old->impacts);

    Path path = step_path(step, index);
    grid_update(&sweeper->finder, index, &path, body->radius, step->dt, time * step->inverse_dt);
}

// Makes an event if it is a plain bounce. It fills every lane with the one pair, so that the
// arithmetic is the same code as in a speculative batch.
static bool try_plain_bounce(Sweeper *sweeper, const SweepEvent *event) {
    if (!event_is_pair_impact(event) || sweeper_is_over_budget(sweeper)) return false;

    const World *world = sweeper->world;
    if (bounce_is_ruled_out(&world->bodies[event->a], &world->bodies[event->b],
                            world_detail(world, event->a), world_detail(world, event->b)))
        return false;

    Bouncers sides[2];
    for (int side = 0; side < 2; side++) {
        uint32_t index = event_collider(event, side);
        const Track *track = sweeper_track(sweeper, index);
        if (track->strain >= WORN_STRAIN || track->loss >= WORN_LOSS) return false;

        FOR_WIDE(lane) {
            sides[side].bodies[lane] = &world->bodies[index];
            sides[side].details[lane] = world_detail(world, index);
            sides[side].tracks[lane] = track;
        }
    }

    Rebounds rebounds[2];
    if (!bounce_work_out(&sides[0], &sides[1], wide_of(event->time), rebounds)) return false;

    make_rebound(sweeper, event->a, &rebounds[0], event->time);
    make_rebound(sweeper, event->b, &rebounds[1], event->time);
    sweeper->bounces++;
    return true;
}

static void predict_after(Sweeper *sweeper, const SweepEvent *event, const bool turned[2]) {
    const Step *step = sweeper->step;
    for (int side = 0; side < 2; side++) {
        if (!turned[side]) continue;

        uint32_t index = event_collider(event, side);
        bool halted = sweeper->world->bodies[index].flags & BODY_HALTED;
        if (!grid_is_in_the_clear(step->grid, index) && !halted) predict_walls(sweeper, index);
        predict_again(sweeper, index, event_collider(event, !side));
    }

    for (size_t i = 0; i < sweeper->kicks.count; i++) {
        uint32_t index = sweeper->kicks.items[i].index;
        if (!(sweeper->world->bodies[index].flags & BODY_SOLID)) continue;
        predict_walls(sweeper, index);
        predict_again(sweeper, index, index);
    }

    // Two that have just parted can meet again only if their paths curve differently, or they turn.
    if (collider_is_wall(event->b) || !(turned[0] || turned[1])) return;
    if (event_is_rigid(sweeper->world, event) ||
        !vec2_equal(step_acceleration(step, event->a), step_acceleration(step, event->b))) {
        predict_pair(sweeper, event->a, event->b);
    } else if (sweeper->partners) {
        uint32_t index = event_collider(event, !turned[0]);
        uint32_t other = event_collider(event, turned[0]);
        sweeper->partners[index] =
            (LastPartner){.other = other,
                          .own_impacts = sweeper_track(sweeper, index)->impacts,
                          .other_impacts = sweeper_track(sweeper, other)->impacts};
    }
}

void events_take(Sweeper *sweeper, const SweepEvent *event, bool turned[2]) {
    turned[0] = turned[1] = false;
    sweeper->kicks.count = 0;
    if (is_known_stale(sweeper, event)) return;
    if (event->time >= sweeper->window_end) {
        *SCRATCH_PUSH(sweeper->queue.scratch, sweeper->deferred) = *event;
        return;
    }
    if (!sweeper_may_take(sweeper, event)) {
        band_defer(sweeper, event);
        return;
    }

    sweeper->now = event->time;
    if (event->kind == EVENT_SEARCH) {
        predict_again(sweeper, event->a, event->a);
        return;
    }

    sweeper->finder.work += WORK_OF_AN_IMPACT;
    if (try_plain_bounce(sweeper, event))
        turned[0] = turned[1] = true;
    else if (event_is_rigid(sweeper->world, event))
        rigid_impact_resolve(sweeper, event, turned);
    else
        impact_resolve(sweeper, event, turned);
    predict_after(sweeper, event, turned);
}

void events_take_bucket(Sweeper *sweeper, const uint32_t *numbers, uint32_t count) {
    EventQueue *queue = &sweeper->queue;
    for (uint32_t i = 0; i < count; i++)
        if (!is_known_stale(sweeper, &queue->events.items[numbers[i]]))
            event_queue_make_due(queue, numbers[i], NO_INDEX);

    // The next bucket is prefetched meanwhile, an event for each that is taken.
    uint32_t coming = event_queue_coming(queue);
    while (queue->due.count > 0) {
        if (coming != NO_INDEX) coming = sweeper_prefetch_event(sweeper, coming);
        SweepEvent event = event_queue_take(queue);
        bool turned[2];
        events_take(sweeper, &event, turned);
    }
    while (coming != NO_INDEX) coming = sweeper_prefetch_event(sweeper, coming);
}
