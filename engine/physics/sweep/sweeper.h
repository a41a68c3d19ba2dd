// One thread's part in the sweep, which predicts when paths meet, takes the earliest meeting, and
// predicts again for the bodies that it turned.
#pragma once

#include "physics/broadphase/grid.h"
#include "physics/step/step.h"
#include "physics/sweep/event_queue.h"
#include "physics/sweep/kernels.h"

typedef struct Sweeper {
    Step *step;
    World *world;
    const SweepKernels *kernels;
    Finder finder;
    EventQueue queue;
    ARRAY(ContactEvent) contact_events;
    uint64_t budget; // for Finder.work
    uint32_t bounces;
    double now;

    // For a band: the slots of the bodies that it may change, and what it has to leave.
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

static inline bool sweeper_is_over_budget(const Sweeper *sweeper) {
    return sweeper->finder.work > sweeper->budget;
}

// Starts loading what an impact will need.
static inline __attribute__((always_inline)) void sweeper_fetch(const Sweeper *sweeper,
                                                                uint32_t index) {
    const Body *bodies = sweeper->world->bodies;
    const BodyDetail *details = world_detail(sweeper->world, 0);
    const Track *tracks = sweeper->step->tracks;
    const Quad *binned = sweeper->step->grid->binned;
    __builtin_prefetch(&bodies[index]);
    __builtin_prefetch(&details[index].mass);
    __builtin_prefetch(&details[index].friction);
    __builtin_prefetch(&tracks[index]);
    __builtin_prefetch(&binned[index]);
}

// Whether something holds it up, as far as is known.
static inline bool flags_rest(uint32_t flags) {
    return flags & (BODY_NEAR | BODY_DRIVEN | BODY_FIXED | BODY_ASLEEP);
}

// predict.c: each adds to the queue what it finds.
void predict_pair(Sweeper *sweeper, uint32_t a, uint32_t b);
void predict_pairs(Sweeper *sweeper, const Pair *pairs, size_t count);
// For what the finder holds, before the queue is opened.
void predict_first_pairs(Sweeper *sweeper);
void predict_walls(Sweeper *sweeper, uint32_t index);

// events.c: takes the events on the queue, and all that follow from them, in time order.
void events_take_all(Sweeper *sweeper);

// impact.c

// Two things at the moment of an event. `b` may be a wall.
typedef struct Impact {
    uint32_t a, b;
    double time;
    Path path_a, path_b; // for a wall, that of the point touched
    Vec2 normal;         // towards `a`
    Vec2 velocity;       // of `a` against `b`, without drift
    double clearing;     // the speed at which their paths are to part, at least
    double bounce;       // 0 unless the rebound would live
} Impact;

// `load` is what the pair is known to bear.
Impact impact_of_pair(const Sweeper *sweeper, uint32_t a, uint32_t b, double time, double load);
Impact impact_of_wall(const Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                      double time);
// Carries out a press, a sensing or any impact but a plain bounce, and sets `turned` for each side
// whose path changed.
void impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]);
