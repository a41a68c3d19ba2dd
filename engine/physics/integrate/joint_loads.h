// The loads that joints end a step with, and the breaking of those that bear too much.
#pragma once

#include "physics/step/step.h"

// Call it before the solver, and pass its result on.
const double *joint_loads_save(const Step *step);
// Call it once everything has moved.
void joint_loads_settle(const Step *step, const double *saved);
