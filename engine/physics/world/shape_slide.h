// Moves a shape along the walls without turning it, as faces.c does for a disc.
#pragma once

#include "physics/world/world.h"

// Where its centre of mass ends up, out of the walls, if it is moved by `motion` from `from`.
Vec2 shape_slide(const World *world, uint32_t body, Vec2 from, Vec2 motion);
// The same, but it may stay as deep in a wall as it starts. The body may also be a disc.
Vec2 shape_slide_by(const World *world, uint32_t body, Vec2 from, Vec2 motion);
