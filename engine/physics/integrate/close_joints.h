// Position correction for the joints of rigid bodies: moves the bodies so that no joint ends a step
// open, and leaves their angles and spins alone.
#pragma once

#include "physics/step/step.h"

// Call once everything else has moved.
void close_joints(const Step *step);
