// Moves walls and fixed bodies through a step to the poses that they were given while gliding; see
// physics_set_gliding.
#pragma once

#include "physics/world/world.h"

typedef struct GlideState {
    Vec2 position, velocity;
    double angle, spin;
} GlideState;

typedef struct Glide {
    Collider collider;
    GlideState from, to;
    GlideState own; // as the step found it
} Glide;

// Call before a setter changes the pose of a wall or a body.
void glide_note(World *world, Collider collider);

// Takes each back to where it was, and adds the velocity that brings it home in `dt`.
void glides_begin_step(World *world, double dt);
// Takes those velocities away again, and removes the rounding from the poses.
void glides_end_step(World *world, double dt, int parts);
