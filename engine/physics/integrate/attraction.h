// Newtonian attraction: an exact sum for a few sources, and Barnes and Hut's tree for many.
#pragma once

#include "physics/step/step.h"

// Each body's acceleration by index, in the step's scratch. It is taken where the bodies will be
// halfway through the step, which makes the step a leapfrog: symplectic, and of the second order.
// NULL if nothing attracts.
const Vec2 *attraction_compute(Step *step);
// Whether the pulls are summed pair by pair, and not by a tree.
bool attraction_is_exact(uint32_t source_count, uint32_t body_count);
