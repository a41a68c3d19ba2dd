// Keeping a point within what the physics accepts.
#pragma once

#include "base/math/maths.h"
#include "physics/physics.h"

// The nearest point that the physics accepts.
static inline Vec2 game_clamp_point(Vec2 point) {
    const double limit = PHYSICS_MAX_COORDINATE;
    return (Vec2){maths_clamp(point.x, -limit, limit), maths_clamp(point.y, -limit, limit)};
}
