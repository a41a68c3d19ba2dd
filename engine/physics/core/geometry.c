// The parts of geometry.h that are too long to inline.
#include "physics/core/geometry.h"

enum { MAX_ADVANCES = 32 };

// The sine of an angle that is only rounding.
#define PARALLEL 1e-9

// Conservative advancement: a disc lies behind each of its tangents, so the time to reach the
// nearest tangent is never late.
double path_time_to_reach(const Path *path, double distance, double limit) {
    if (vec2_is_zero(path->acceleration))
        return line_time_to_reach(path->position, path->velocity, distance);

    double time = 0;
    for (int i = 0; i < MAX_ADVANCES && time <= limit; i++) {
        Path now = path_after(path, time);
        double length = vec2_length(now.position);
        double gap = length - distance;
        Vec2 normal = direction_or_any(now.position, length, 0);
        double speed = vec2_dot(normal, now.velocity);
        if (gap <= 1e-9 * distance && speed < 0) break;

        time += time_to_close(greater(gap, 0), speed, vec2_dot(normal, now.acceleration));
    }
    return time;
}

// Seidel's incremental method: if a half-plane leaves out the nearest point so far, the next lies
// on its edge, as near to the middle as the earlier ones allow.
bool half_planes_nearest(const HalfPlane *planes, size_t count, Vec2 *nearest) {
    *nearest = (Vec2){0, 0};
    for (const HalfPlane *plane = planes; plane < planes + count; plane++) {
        if (vec2_dot(*nearest, plane->normal) >= plane->offset) continue;

        Vec2 middle = vec2_scale(plane->normal, plane->offset);
        Vec2 along = vec2_perpendicular(plane->normal);
        double low = -NEVER;
        double high = NEVER;
        for (const HalfPlane *earlier = planes; earlier < plane; earlier++) {
            double slope = vec2_dot(along, earlier->normal);
            double shortfall = earlier->offset - vec2_dot(middle, earlier->normal);
            if (slope > PARALLEL)
                low = greater(low, shortfall / slope);
            else if (slope < -PARALLEL)
                high = lesser(high, shortfall / slope);
            else if (shortfall > PARALLEL * fabs(plane->offset))
                return false;
        }

        if (low > high) return false;
        *nearest = vec2_add_scaled(middle, along, maths_clamp(0, low, high));
    }
    return true;
}

// Roberts' R2 sequence, in fixed point, gives the angle and the area.
Vec2 disc_point(uint32_t n) {
    double turn = (n * 3242174889U) / 4294967296.0;
    double area = (n * 2447445414U + 0x80000001U) / 4294967296.0;
    return vec2_scale(maths_direction(turn * MATHS_TAU), sqrt(area));
}
