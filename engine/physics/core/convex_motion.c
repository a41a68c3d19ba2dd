// The time of impact, by conservative advancement (Mirtich, "Impulse-based dynamic simulation of
// rigid body systems", 1996): find a separating axis, advance to the earliest time at which it
// could stop separating, and repeat.
#include "physics/core/convex_motion.h"

enum { MAX_ADVANCES = 32 };

static Convex place(const MovingConvex *moving, const RigidMotion *now, ConvexStorage *storage) {
    return convex_placed(&moving->local, motion_transform(now), storage->points, storage->normals);
}

// A circle about its frame's origin looks the same however it turns.
static RigidMotion visible_motion(const MovingConvex *moving) {
    RigidMotion motion = moving->motion;
    if (moving->local.count == 1 && vec2_is_zero(moving->local.points[0])) motion.spin = 0;
    return motion;
}

// A plane that is carried along by one of the two, which lies wholly behind it.
typedef struct Plane {
    const RigidMotion *carrier;
    Vec2 normal;
    double offset; // it holds the points whose dot product with the normal is this
} Plane;

// The earliest that a point of the other, moving with `motion`, could reach the plane within
// `span`.
//
// In the carrier's frame, which turns at w, the point's height has the second derivative
// n . (a - 2 w perp(v) - w^2 x), where x, v and a are relative to the carrier's origin. Taking each
// term at its worst gives a parabola that the height stays above.
static double time_to_reach_plane(const Plane *plane, const RigidMotion *motion, Vec2 point,
                                  double span) {
    const RigidMotion *carrier = plane->carrier;
    Vec2 velocity = vec2_sub(motion_velocity_at(motion, point), motion_velocity_at(carrier, point));
    Vec2 fall = vec2_sub(motion->path.acceleration, carrier->path.acceleration);
    double own_arm = motion->spin != 0 ? vec2_distance(point, motion->path.position) : 0;
    double acceleration = vec2_dot(plane->normal, fall) - motion->spin * motion->spin * own_arm;

    if (carrier->spin != 0) {
        double turn_rate = fabs(carrier->spin);
        double gain = vec2_length(fall) * span;
        double speed = vec2_distance(motion->path.velocity, carrier->path.velocity) +
                       fabs(motion->spin) * own_arm + gain;
        double arm = vec2_distance(point, carrier->path.position) + speed * span;
        acceleration -= turn_rate * (gain + 2 * speed + turn_rate * arm);
    }

    double height = positive_part(vec2_dot(plane->normal, point) - plane->offset);
    return time_to_close(height, vec2_dot(plane->normal, velocity), acceleration);
}

double convex_time_of_impact(const MovingConvex *a, const MovingConvex *b, double distance,
                             double precision, double end) {
    const RigidMotion motions[2] = {visible_motion(a), visible_motion(b)};
    double time = 0;
    for (int advance = 0; advance < MAX_ADVANCES; advance++) {
        ConvexStorage storage[2];
        RigidMotion now[2] = {motion_after(&motions[0], time), motion_after(&motions[1], time)};
        Convex placed[2] = {place(a, &now[0], &storage[0]), place(b, &now[1], &storage[1])};
        Separation separation = convex_separation(&placed[0], &placed[1], 0);
        if (separation.distance - distance <= precision) break;

        // An edge's plane turns with its owner. That between two corners goes with the steadier.
        bool a_carries = separation.is_corner ? fabs(now[0].spin) < fabs(now[1].spin)
                                              : separation.a_is_reference;
        int carrier = a_carries ? 0 : 1;
        const Convex *other = &placed[!carrier];
        Plane plane = {.carrier = &now[carrier],
                       .normal = vec2_scale(separation.normal, a_carries ? -1 : 1)};
        plane.offset = convex_support(&placed[carrier], plane.normal) + other->radius + distance;

        double safe = NEVER;
        for (uint32_t i = 0; i < other->count; i++)
            safe = lesser(
                safe, time_to_reach_plane(&plane, &now[!carrier], other->points[i], end - time));
        time += safe;
        if (time > end) return NEVER;
    }
    return time;
}
