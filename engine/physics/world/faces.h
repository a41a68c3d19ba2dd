// How the walls around a body block it. The walls must be indexed (workspace.h).
#pragma once

#include "physics/world/piece.h"

enum { MAX_FACES = 16 };

// The faces that block a body at `center`, out to `range` beyond its edge, nearest first. A corner
// that lies flush with a nearer face is left out, so that seams cannot be felt.
size_t faces_near(const World *world, uint32_t body, Vec2 center, double time, double range,
                  Face faces[MAX_FACES]);
// If `face` is a corner that lies flush with a nearer face, replaces it with that and returns true.
bool faces_uncover(const World *world, uint32_t body, double time, Face *face);
// Whether a body of this radius, where it is, passes through a one-way wall.
bool face_lets_through(const World *world, const Face *face, double radius);
// Whether a body at this velocity comes at the end of a one-way wall from the side, and so passes.
bool face_is_passed(const World *world, uint32_t body, const Face *face, Vec2 velocity);

// Where a body ends up if it is moved from `from` towards `to`, sliding along walls on the way.
Vec2 faces_slide(const World *world, uint32_t body, Vec2 from, Vec2 to);
// The nearest centre at which the body is within the bounds, if there are any and they block it.
Vec2 faces_confine(const World *world, uint32_t body, Vec2 center);
