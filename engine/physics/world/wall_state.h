// How a wall is stored. piece.h has its geometry.
#pragma once

#include "physics/core/geometry.h"
#include "physics/core/pool.h"
#include "physics/wall.h"

typedef struct Wall {
    PoolSlot slot;
    WallDef def;
    Vec2 rotation; // the cosine and sine of def.angle
    Vec2 *points;  // in its own frame
    uint32_t point_count;
    WallShape shape;
    Vec2 previous_position, stepped_position; // at the ends of the last two steps
    double previous_angle, stepped_angle;
    uint32_t whole;         // the index of the compound that it is a part of, or else its own
    uint64_t shown_despite; // the world's `hidden_serial` that does not hide this compound
    bool is_compound;
    bool changed; // since the last step
} Wall;

static inline bool wall_is_moving(const Wall *wall) {
    return wall->shape != WALL_BOUNDS && (!vec2_is_zero(wall->def.velocity) || wall->def.spin != 0);
}
