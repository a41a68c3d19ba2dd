#include "geometry.h"

#include "base/math/maths.h"

// To where the wall's points were planned.
static Vec2 to_planned(const PlannedWall *wall, const WallDef *pose, Vec2 point) {
    Vec2 local = vec2_sub(point, pose->position);
    if (pose->angle != 0) local = vec2_unrotate(local, maths_direction(pose->angle));
    return vec2_add(local, wall->def.position);
}

static bool is_rectangle(const PlannedWall *wall) {
    return wall->shape == WALL_BOX || wall->shape == WALL_BOUNDS;
}

static double rectangle_distance(Vec2 low, Vec2 high, Vec2 point) {
    Vec2 out = {fmax(low.x - point.x, point.x - high.x), fmax(low.y - point.y, point.y - high.y)};
    return out.x > 0 && out.y > 0 ? vec2_length(out) : fmax(out.x, out.y);
}

static double segment_distance(Vec2 from, Vec2 to, Vec2 point) {
    Vec2 along = vec2_sub(to, from);
    double share = vec2_dot(vec2_sub(point, from), along) / vec2_length2(along);
    return vec2_distance(point, vec2_add_scaled(from, along, maths_clamp(share, 0, 1)));
}

double wall_distance(const PlannedWall *wall, const WallDef *pose, Vec2 point) {
    const Vec2 *points = wall->points;
    point = to_planned(wall, pose, point);
    if (is_rectangle(wall)) {
        double distance = rectangle_distance(points[0], points[1], point);
        return (wall->shape == WALL_BOUNDS ? -distance : distance) - pose->radius;
    }

    double least = INFINITY;
    int segments = wall->point_count - (wall->shape == WALL_CHAIN);
    for (int i = 0; i < segments; i++)
        least =
            fmin(least, segment_distance(points[i], points[(i + 1) % wall->point_count], point));
    return least - pose->radius;
}

bool wall_side(const PlannedWall *wall, const WallDef *pose, Vec2 point) {
    const Vec2 *points = wall->points;
    point = to_planned(wall, pose, point);
    if (is_rectangle(wall)) return rectangle_distance(points[0], points[1], point) < 0;
    if (wall->shape == WALL_CHAIN)
        return vec2_cross(vec2_sub(points[1], points[0]), vec2_sub(point, points[0])) < 0;

    // A ray to the right crosses the loop an odd number of times.
    bool inside = false;
    for (int i = 0; i < wall->point_count; i++) {
        Vec2 from = points[i];
        Vec2 to = points[(i + 1) % wall->point_count];
        if ((from.y > point.y) == (to.y > point.y)) continue;
        inside ^= point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y);
    }
    return inside;
}

double wall_top_speed(const PlannedWall *wall, const WallDef *pose) {
    double arm = 0;
    for (int i = 0; i < wall->point_count; i++)
        arm = fmax(arm, vec2_distance(wall->points[i], wall->def.position));
    return vec2_length(pose->velocity) + fabs(pose->spin) * arm;
}
