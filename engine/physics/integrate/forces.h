// Forces and damping. Each body has one acceleration for the whole step. Damping is taken half
// before the step and half after, so that no bounce sees it as a force.
#pragma once

#include "physics/step/step.h"

// Gives a Track to each body that feels more than gravity, and takes the first half of the damping.
void forces_apply(Step *step);

// A rate of damping, and the share of a speed that it takes in half a step.
typedef struct Decay {
    double rate, loss;
} Decay;

// Remembers the last rates, which most bodies share. Start from (Damper){.dt = dt}.
typedef struct Damper {
    double dt;
    Decay linear, angular;
} Damper;

// Takes half a step's damping.
void damper_apply(Damper *damper, Body *body, const BodyExtra *extra);

static inline void forces_clear(BodyExtra *extra) {
    extra->force = (Vec2){0, 0};
    extra->torque = 0;
    extra->is_newly_forced = extra->was_forced_in_pause = false;
}

// For a step that takes no time. A single force waits for the next step. Those that a body is given
// at tick after tick are dropped, or they would pile up.
void forces_pause(World *world);
