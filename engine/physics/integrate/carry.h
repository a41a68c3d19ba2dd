// Keeps moving walls from passing over the bodies that the sweep has halted.
#pragma once

#include "physics/step/step.h"

// Call after the sweep, and before anything has moved.
void carry_halted_bodies(const Step *step);
