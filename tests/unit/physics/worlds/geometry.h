// Where a point is in relation to a planned wall in some pose. It shares no code with the engine.
#pragma once

#include "plan.h"

// From the wall's surface; negative within its thickness, or inside a box.
double wall_distance(const PlannedWall *wall, const WallDef *pose, Vec2 point);

// Whether a point is inside a loop, a box or the bounds, or above a segment.
bool wall_side(const PlannedWall *wall, const WallDef *pose, Vec2 point);

// At least the speed of every point of the wall.
double wall_top_speed(const PlannedWall *wall, const WallDef *pose);
