#include "physics/query/shape_cast.h"

#include "physics/world/rigid.h"

// In pixels, and as a share of the coordinates.
#define PRECISION 1e-9
#define RELATIVE_PRECISION 1e-15

static void cast_at_piece(void *context, const PiecePair *pair) {
    ShapeHit *hit = context;
    const Path *path = &pair->b.motion.path;
    double size = vec2_taxicab(path->position) + vec2_taxicab(path->velocity);
    double precision = PRECISION + RELATIVE_PRECISION * size;
    double fraction = convex_time_of_impact(&pair->a, &pair->b, 0, precision, 1);
    if (fraction >= hit->fraction) return;

    // One that starts on the surface and leaves it, or runs along it, hits nothing.
    Manifold manifold;
    PiecePair then = pieces_after(pair, fraction);
    pieces_collide(&then, NEVER, 0, &manifold);
    if (vec2_dot(manifold.normal, path->velocity) > 0)
        *hit = (ShapeHit){.fraction = fraction, .normal = vec2_scale(manifold.normal, -1)};
}

ShapeHit shape_cast(const World *world, uint32_t index, Vec2 from, Vec2 motion, double radius) {
    Solid solid = rigid_solid(world, index);
    solid.motion.path.velocity = (Vec2){0, 0};
    solid.motion.spin = 0;
    Solid circle = solid_of_disc(radius);
    circle.motion.path = (Path){.position = from, .velocity = motion};

    ShapeHit hit = {.fraction = NEVER};
    solids_visit_near(&solid, &circle, vec2_length(motion), cast_at_piece, &hit);
    return hit;
}
