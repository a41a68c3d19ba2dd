// When a rigid body next meets something. A time from the end of the step on means not within it.
//
// Whether the two then bounce is decided at the impact. This only chooses how near they get: a pair
// that looks like bouncing is stopped as it touches, and any other sinks a little (sinking.h).
#pragma once

#include "physics/sweep/sweeper.h"

// From `start`, when both paths hold. For a sensor, it is when a reported overlap begins.
double rigid_time_of_pair(Sweeper *sweeper, Pair pair, double start);
// The same from the body's last impact, for one piece of a wall.
double rigid_time_of_wall(Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                          bool senses);

// A body on its path at a time.
static inline Solid sweeper_solid_at(const Sweeper *sweeper, uint32_t index, double time) {
    Solid solid = step_solid(sweeper->step, index);
    if (solid.shape)
        solid.motion = motion_after(&solid.motion, time);
    else
        solid.motion.path = path_after(&solid.motion.path, time);
    return solid;
}

// That motion without its drift: what the body keeps.
static inline RigidMotion sweeper_kept_motion(const Sweeper *sweeper, uint32_t index,
                                              RigidMotion motion) {
    motion.path.velocity = vec2_sub(motion.path.velocity, sweeper_track(sweeper, index)->drift);
    motion.spin -= world_extra(sweeper->world, index)->spin_drift;
    return motion;
}
