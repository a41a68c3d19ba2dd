// Keeps moving walls from passing over the bodies that the sweep has halted, and those from
// sinking into any wall.
#pragma once

#include "physics/step/step.h"

// Call after the sweep, and before anything has moved.
void carry_halted_bodies(Step *step);
