// Moves a shape along the walls without turning it, as faces.c does for a disc.
#pragma once

#include "physics/world/world.h"

// Where its centre of mass ends up, out of the walls, if it is moved by `motion` from `from`.
Vec2 shape_slide(const World *world, uint32_t body, Vec2 from, Vec2 motion);
