// Steers the body that is being dragged.
#pragma once

#include "physics/world/world.h"

// Sets its velocity for a step of `dt`. The walls must be indexed.
void drag_steer(World *world, double dt);
