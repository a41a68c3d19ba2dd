// Position correction: moves overlapping bodies apart, and leaves their velocities alone.
#pragma once

#include "physics/step/step.h"

// Works through Step.overlaps.
void separate_overlaps(Step *step);
