// Turns the contact events of a step into hits and leaves.
#pragma once

#include "physics/world/world.h"

// Two colliders seen touching, of which at least one reports its touches.
typedef struct ContactEvent {
    uint32_t body, other; // `other` is a collider id
    double time;          // from the start of the step
    double until;         // when they part, if that is within the step
    Vec2 point, normal;   // towards `body`
    double speed, impulse;
    bool bounces; // a touch of its own, even if one was open
    bool lasts;   // it begins as the step ends, so rounding may leave them a hair apart
} ContactEvent;

// Call once the step has moved everything, with the events in any order; it reorders them.
// False if the heap refuses, and then the touches are as they were.
bool touch_update(World *world, ContactEvent *events, size_t count);
bool touch_is_open(const World *world, uint32_t body, uint32_t other);
// Call before a body or a wall is removed.
void touch_end_all(World *world, uint32_t collider);

static inline bool touch_is_reported(const World *world, uint32_t body, uint32_t other) {
    if (world->bodies[body].flags & BODY_REPORTS) return true;
    if (collider_is_wall(other)) return world_wall(world, collider_wall_index(other))->def.reports;
    return world->bodies[other].flags & BODY_REPORTS;
}
