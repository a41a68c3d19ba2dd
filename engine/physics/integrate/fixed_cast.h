// Keeps a body that is moved without a sweep from passing through a fixed one.
#pragma once

#include "physics/world/world.h"

// As much of a move as leaves the body's centre well outside every fixed body on its way. It may
// index the bodies, so within a step, call workspace_forget_bodies after the last.
Vec2 fixed_cast_limit(const World *world, uint32_t index, Vec2 move);
