#include "physics/world/shape_slide.h"

#include "physics/world/wall_manifolds.h"
#include "physics/world/workspace.h"

enum { SLIDE_ROUNDS = 4 };

// One straight move, which takes a unit of time, as far as the first wall.
typedef struct ShapeCast {
    const World *world;
    uint32_t body;
    Solid solid;
    const Wall *wall; // being visited
    double fraction;
    Vec2 normal;
} ShapeCast;

// Any fixed order will do for a tie, so that the order of the search does not matter.
static bool stops_sooner(const ShapeCast *cast, double fraction, Vec2 normal) {
    if (fraction != cast->fraction) return fraction < cast->fraction;
    return normal.y != cast->normal.y ? normal.y < cast->normal.y : normal.x < cast->normal.x;
}

static void cast_piece(void *context, const PiecePair *pair) {
    ShapeCast *cast = context;
    double thickness = cast->solid.thickness;
    Manifold manifold;
    pieces_collide(pair, NEVER, 0, &manifold);
    if (manifold.distance < 0 && wall_lets_through(cast->wall, &cast->solid, pair, &manifold))
        return;

    // Stopping a little inside carries a shape over seams. A squeezed one may not go deeper.
    double distance = lesser(-TOUCH_GAP * thickness, manifold.distance - 1e-6 * thickness);
    double fraction = convex_time_of_impact(&pair->a, &pair->b, distance, 1e-7 * thickness, 1);
    if (fraction > cast->fraction) return;

    PiecePair then = pieces_after(pair, fraction);
    pieces_collide(&then, NEVER, 0, &manifold);
    if (wall_lets_through(cast->wall, &cast->solid, &then, &manifold) ||
        manifold_grazes(&manifold, &pair->a.local, &pair->b.local, thickness) ||
        !stops_sooner(cast, fraction, manifold.normal))
        return;
    cast->fraction = fraction;
    cast->normal = manifold.normal;
}

static void cast_at_wall(Probe *probe, uint32_t wall, uint32_t piece) {
    ShapeCast *cast = probe->context;
    cast->wall = world_wall(cast->world, wall);
    if (!rules_wall_blocks(cast->world, cast->body, cast->wall)) return;

    PieceStorage storage;
    MovingConvex convex = piece_convex(cast->wall, piece, 0, &storage);
    convex.motion.path.velocity = (Vec2){0, 0};
    convex.motion.spin = 0;
    solid_visit_near(&cast->solid, &convex, piece, vec2_length(probe->motion), cast_piece, cast);
    probe->limit = cast->fraction;
}

static Solid solid_moving(const World *world, uint32_t body, Vec2 from, Vec2 motion) {
    Solid solid = rigid_solid(world, body);
    solid.motion.path = (Path){.position = from, .velocity = motion};
    solid.motion.spin = 0;
    return solid;
}

Vec2 shape_slide_by(const World *world, uint32_t body, Vec2 from, Vec2 motion) {
    for (int round = 0; round < SLIDE_ROUNDS && !vec2_is_zero(motion); round++) {
        ShapeCast cast = {.world = world,
                          .body = body,
                          .solid = solid_moving(world, body, from, motion),
                          .fraction = 1};
        Probe probe = {.shape = PROBE_SWEEP,
                       .box = solid_box(&cast.solid),
                       .motion = motion,
                       .limit = 1,
                       .visit = cast_at_wall,
                       .context = &cast};
        workspace_search_walls(world, &probe);

        // What is left of the move goes on along the wall.
        from = vec2_add_scaled(from, motion, cast.fraction);
        motion = vec2_add_scaled(motion, cast.normal, -lesser(vec2_dot(motion, cast.normal), 0));
        motion = vec2_scale(motion, 1 - cast.fraction);
    }
    return from;
}

static Vec2 step_out(const World *world, uint32_t body, Vec2 center) {
    WallManifold found[MAX_WALL_MANIFOLDS];
    for (int round = 0; round < SLIDE_ROUNDS; round++) {
        Solid solid = solid_moving(world, body, center, (Vec2){0, 0});
        if (!wall_manifolds_near(world, body, &solid, 0, -1e-9 * solid.thickness, found)) break;

        const Manifold *deepest = &found[0].manifold;
        center =
            shape_slide_by(world, body, center, vec2_scale(deepest->normal, -deepest->distance));
    }
    return center;
}

Vec2 shape_slide(const World *world, uint32_t body, Vec2 from, Vec2 motion) {
    return step_out(world, body, shape_slide_by(world, body, step_out(world, body, from), motion));
}
