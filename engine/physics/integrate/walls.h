// The walls' part in a step. They are kinematic: each moves by its own velocity and spin.
#pragma once

#include "physics/step/step.h"

// Indexes each moving wall wherever it will be, and fills in what Step says of the walls.
void walls_begin_step(Step *step);
// False, with the failure set, if the bodies lie on so many pieces of wall that the step would take
// seconds.
bool walls_check_depth(Step *step);
// Moves bodies that were put or grew outside the bounds back inside them.
void walls_confine_changed_bodies(World *world);
// Moves the walls to where they are at the end of the step.
void walls_advance(const Step *step);
