// Gets bodies out of the corners that they were made, moved or grown into.
#pragma once

#include "physics/world/world.h"

// Acts on each changed body that is more than `depth` thicknesses into a wall.
void eject_from_corners(World *world, double depth);
