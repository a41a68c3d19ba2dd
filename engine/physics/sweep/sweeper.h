// One thread's part in the sweep, which is event-driven: it predicts when paths meet, takes the
// earliest event, and predicts again for the bodies whose paths that has turned.
#pragma once

#include "physics/broadphase/grid.h"
#include "physics/sweep/event_queue.h"
#include "physics/sweep/kernels.h"

// A change of velocity that joints pass on from a bounce.
typedef struct Kick {
    uint32_t index;
    Vec2 velocity;
} Kick;

// The body that last turned another, and the counts of impacts with which the two parted.
typedef struct LastPartner {
    uint32_t other, own_impacts, other_impacts;
} LastPartner;

typedef struct Sweeper {
    Step *step;
    World *world;
    const SweepKernels *kernels;
    Finder finder;
    EventQueue queue;
    const uint32_t *warm_start_index; // for warm_starts_find
    ARRAY(ContactEvent) contact_events;
    uint64_t budget; // for Finder.work
    uint32_t bounces;
    uint64_t deep_pairs; // that it has found resting, and sunk past PAIR_DEPTH
    bool has_halted;     // any body
    double now;          // the time of the event being taken
    ARRAY(Kick) kicks;   // of the last event taken

    double window_start, window_end; // the whole step, unless it is taken in windows
    LastPartner *partners;           // by index, for pairs that cannot meet again; only in windows

    // For a band: the slots of the bodies that it may change, and the events that it has to leave.
    // A window leaves events too.
    uint32_t first_own, end_own;
    SweepEvents deferred;
} Sweeper;

// In Finder.work, by about how long each takes.
enum {
    WORK_OF_A_PAIR = 200,
    WORK_OF_A_WALL = 400,
    WORK_OF_A_TURNING_WALL = 8000,
    WORK_OF_AN_IMPACT = 1000
};

static inline const Track *sweeper_track(const Sweeper *sweeper, uint32_t index) {
    return track_of(sweeper->step->tracks, index, sweeper->world->bodies[index].flags);
}

// The share of the step that had passed at the last impact of a body that has a track.
static inline float sweeper_share_passed(const Sweeper *sweeper, uint32_t index) {
    return (float)(sweeper->step->tracks[index].time * sweeper->step->inverse_dt);
}

static inline bool sweeper_is_over_budget(const Sweeper *sweeper) {
    return sweeper->finder.work > sweeper->budget;
}

PREFETCH_INLINE void sweeper_prefetch_body(const Sweeper *sweeper, uint32_t index) {
    world_prefetch_body(sweeper->world, index);
    __builtin_prefetch(&sweeper->step->tracks[index]);
    __builtin_prefetch(&sweeper->finder.grid->binned[index]);
}

// Starts loading what an event of an unopened bucket will need, and returns the next in the bucket.
static inline uint32_t sweeper_prefetch_event(const Sweeper *sweeper, uint32_t number) {
    const SweepEvent *events = sweeper->queue.events.items;
    const SweepEvent *event = &events[number];
    __builtin_prefetch(&events[event->next == NO_INDEX ? number : event->next]);
    sweeper_prefetch_body(sweeper, event->a);
    sweeper_prefetch_body(sweeper, collider_is_wall(event->b) ? event->a : event->b);
    return event->next;
}

// Whether something holds a body up, as far as is known.
static inline bool flags_rest(uint32_t flags) {
    return flags & (BODY_NEAR | BODY_DRIVEN | BODY_FIXED | BODY_ASLEEP);
}
