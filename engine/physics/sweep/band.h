// What a sweeper may touch while other threads sweep beside it. A band is a run of slots in the
// grid's first level. It may read all of them, and owns those that are a row away from its ends.
#pragma once

#include "physics/sweep/sweeper.h"

static inline bool sweeper_is_band(const Sweeper *sweeper) {
    return sweeper->finder.end_slot != 0;
}

static inline bool band_holds(const Sweeper *band, uint32_t index) {
    uint32_t slot = band->step->grid->slots[index];
    return slot >= band->finder.first_slot && slot < band->finder.end_slot;
}

// It is the band's, or no band's.
static inline bool band_may_read(const Sweeper *band, uint32_t collider) {
    return collider_is_wall(collider) || band_holds(band, collider) ||
           band->step->grid->level_numbers[collider] > 0;
}

// Walls and fixed bodies are everyone's, since no impact changes them. A sleeping body is no
// band's, since its island wakes with it.
static inline bool band_owns(const Sweeper *band, uint32_t collider) {
    if (collider_is_wall(collider)) return true;

    uint32_t flags = band->world->bodies[collider].flags;
    if (flags & BODY_FIXED) return true;

    uint32_t slot = band->step->grid->slots[collider];
    return slot >= band->first_own && slot < band->end_own &&
           !(flags & (BODY_DEFERRED | BODY_ASLEEP));
}

// These two allow everything to a sweeper that is not a band.
static inline bool sweeper_may_read(const Sweeper *sweeper, const SweepEvent *event) {
    return !sweeper_is_band(sweeper) ||
           (band_may_read(sweeper, event->a) && band_may_read(sweeper, event->b));
}

static inline bool sweeper_may_take(const Sweeper *sweeper, const SweepEvent *event) {
    if (!sweeper_is_band(sweeper)) return true;
    return sweeper_may_read(sweeper, event) && band_owns(sweeper, event->a) &&
           band_owns(sweeper, event->b);
}

// Leaves an event to the last round, and with it every later event of its bodies.
static inline void band_defer(Sweeper *band, const SweepEvent *event) {
    *SCRATCH_PUSH(band->queue.scratch, band->deferred) = *event;

    Body *bodies = band->world->bodies;
    if (band_holds(band, event->a)) bodies[event->a].flags |= BODY_DEFERRED;
    if (!collider_is_wall(event->b) && band_holds(band, event->b))
        bodies[event->b].flags |= BODY_DEFERRED;
}
