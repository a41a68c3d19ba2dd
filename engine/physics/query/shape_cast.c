#include "physics/query/shape_cast.h"

#include "physics/world/rigid.h"

// In pixels, and as a share of the coordinates.
#define PRECISION 1e-9
#define RELATIVE_PRECISION 1e-15

typedef struct ShapeSearch {
    const Cast *cast;
    ShapeHit hit;
} ShapeSearch;

static void cast_at_piece(void *context, const PiecePair *pair) {
    ShapeSearch *search = context;
    const Path *path = &pair->b.motion.path;
    double size = vec2_taxicab(path->position) + vec2_taxicab(path->velocity);
    double precision = PRECISION + RELATIVE_PRECISION * size;
    double fraction = convex_time_of_impact(&pair->a, &pair->b, 0, precision, 1);
    if (fraction >= search->hit.fraction) return;

    // One that starts on the surface and leaves it, or runs along it, hits nothing.
    Manifold manifold;
    PiecePair then = pieces_after(pair, fraction);
    pieces_collide(&then, NEVER, 0, &manifold);
    if (vec2_dot(manifold.normal, path->velocity) <= 0) return;

    ConvexStorage storage;
    Convex struck = moving_convex_placed(&pair->a, &storage);
    Vec2 normal = vec2_scale(manifold.normal, -1);
    if (seams_admit_hit(search->cast, &struck, fraction, &normal))
        search->hit = (ShapeHit){.fraction = fraction, .normal = normal};
}

ShapeHit shape_cast(const Cast *cast, uint32_t index) {
    Solid solid = rigid_solid(cast->world, index);
    solid.motion.path.velocity = (Vec2){0, 0};
    solid.motion.spin = 0;
    Solid circle = solid_of_disc(cast->radius);
    circle.motion.path = (Path){.position = cast->from, .velocity = cast->motion};

    ShapeSearch search = {.cast = cast, .hit.fraction = NEVER};
    solids_visit_near(&solid, &circle, vec2_length(cast->motion), cast_at_piece, &search);
    return search.hit;
}
