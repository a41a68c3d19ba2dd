// The parts of geometry.h that are too long to inline.
#include "physics/core/geometry.h"

enum { MAX_ADVANCES = 32 };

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

// Roberts' R2 sequence, in fixed point, gives the angle and the area.
Vec2 disc_point(uint32_t n) {
    double turn = (n * 3242174889U) / 4294967296.0;
    double area = (n * 2447445414U + 0x80000001U) / 4294967296.0;
    return vec2_scale(maths_direction(turn * MATHS_TAU), sqrt(area));
}
