// Position correction for the joints of rigid bodies: moves the bodies so that no joint ends a step
// open, and leaves their angles and spins alone.
#pragma once

#include "physics/step/step.h"

// Call once everything else has moved.
void close_joints(const Step *step);
// Call before the bodies have their paths. A joint that the scene has opened, as by moving one of
// its bodies, would otherwise fling them together.
void close_changed_joints(const Step *step);
