// Continuous collision: follows the bodies' paths through the step, from impact to impact.
#pragma once

#include "physics/step/step.h"

// False if it has set the step's failure.
bool sweep_run(Step *step);
