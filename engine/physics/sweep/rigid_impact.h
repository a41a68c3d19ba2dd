// What an event does when one of the two things that meet is a rigid body.
#pragma once

#include "physics/sweep/sweeper.h"

static inline bool event_is_rigid(const World *world, const SweepEvent *event) {
    uint32_t other = collider_is_wall(event->b) ? event->a : event->b;
    return (world->bodies[event->a].flags | world->bodies[other].flags) & BODY_RIGID;
}

// As impact_resolve.
void rigid_impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]);
