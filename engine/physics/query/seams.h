// Keeps casts from feeling the seams between pieces that lie flush, such as the tiles of a floor.
// The pieces may belong to walls or to shapes.
#pragma once

#include "physics/core/convex.h"
#include "physics/query.h"

// A circle, or with radius 0 a point, that moves along a line.
typedef struct Cast {
    const World *world;
    const QueryFilter *filter;
    Vec2 from, motion;
    double radius;
} Cast;

// For a cast that meets a piece at a `fraction` of its way, where the piece has that `normal`.
// False if what it met is hidden in a seam. If it lands on one, the normal becomes the surface's.
// The walls must be indexed.
bool seams_admit_hit(const Cast *cast, const Convex *struck, double fraction, Vec2 *normal);
