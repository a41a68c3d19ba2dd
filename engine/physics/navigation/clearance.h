// Exact tests of a disc against the walls that navigation goes round. The walls must be indexed.
#pragma once

#include "physics/world/world.h"

static inline bool clearance_heeds(const Wall *wall) {
    return slot_in_use(&wall->slot) && !wall->def.sensor && !wall->def.one_way;
}

// Whether a disc can go straight between two points. It may touch a wall, unless its radius is 0.
bool clearance_between(const World *world, Vec2 from, Vec2 to, double radius);
// Whether a wall reaches into a box.
bool clearance_is_cut(const World *world, Box box);
// Moves a disc's centre out of the walls. False if that takes it out of `room`.
bool clearance_find(const World *world, Vec2 *center, double radius, Box room);
// Moves a centre that is clear up to `margin` further from the walls, or to the middle of a gap.
Vec2 clearance_widen(const World *world, Vec2 center, double radius, double margin, Box room);
