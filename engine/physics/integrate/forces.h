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
// For a step that takes no time. A body's force waits for the next, unless it is given another.
void forces_age(World *world);
