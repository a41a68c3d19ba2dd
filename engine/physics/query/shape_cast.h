// Casts a ray or a circle at a body that has a shape.
#pragma once

#include "physics/query/seams.h"

typedef struct ShapeHit {
    double fraction; // of the motion; NEVER for a miss
    Vec2 normal;     // out of the shape
} ShapeHit;

// The circle starts outside the shape.
ShapeHit shape_cast(const Cast *cast, uint32_t index);
