// Damping, which is taken half before a step and half after, so that no bounce sees it as a force.
#pragma once

#include "physics/step/step.h"

void forces_apply(Step *step);

// Remembers the last rates, which most bodies share. Start from (Damper){dt}.
typedef struct Damper {
    double dt;
    double rates[2], losses[2];
} Damper;

void damper_apply(Damper *damper, Body *body, const BodyExtra *extra);
