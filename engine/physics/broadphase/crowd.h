// Spreads out bodies that overlap too many others to be solved.
#pragma once

#include "physics/step/step.h"

// Flags the bodies whose centres are `least` or more to a square of about their radius, and gives
// them paths that spread them out. False if there are none.
bool crowd_spread(Step *step, uint32_t least);
