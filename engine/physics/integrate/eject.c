// The solver opens an overlap with a wall by a push, and then takes back the speed that the push
// gave. If a second contact resists, by friction or by its angle, the two lean on each other and
// some of that speed stays. So a body in that position is moved out before the solver sees it.
#include "physics/integrate/eject.h"

#include "physics/world/shape_slide.h"
#include "physics/world/wall_manifolds.h"

// Each round takes the walls as planes, and the next corrects for where they are not.
enum { ROUNDS = 4 };
// In radii. A body with further to go is wedged, and is left to the solver.
#define FURTHEST_WAY_OUT 16

static bool has_friction(const World *world, uint32_t index, const WallManifold *found) {
    return world_detail(world, index)->friction > 0 &&
           world_wall(world, found->wall)->def.friction > 0;
}

// Whether another wall would resist a disc's push out of the first, which is the deepest.
static bool is_cornered(const World *world, uint32_t index, const WallManifold *found,
                        size_t count) {
    const Manifold *deepest = &found[0].manifold;
    for (const WallManifold *other = found + 1; other < found + count; other++) {
        double lean = vec2_dot(other->manifold.normal, deepest->normal);
        double gap = other->manifold.distance - deepest->distance * lesser(lean, 0);
        if (gap > TOUCH_GAP * world->bodies[index].radius) continue;

        if (lean < -1e-6 || has_friction(world, index, other) || has_friction(world, index, found))
            return true;
    }
    return false;
}

// Moves the solid. False if it finds no place that is clear of the walls.
static bool find_way_out(const World *world, uint32_t index, Solid *solid) {
    Vec2 *center = &solid->motion.path.position;
    for (int round = 0; round < ROUNDS; round++) {
        WallManifold found[MAX_WALL_MANIFOLDS];
        size_t count = wall_manifolds_near(world, index, solid, 0, solid->thickness, found);
        if (count == 0 || found[0].manifold.distance > -1e-9 * solid->thickness) return true;

        HalfPlane clear[MAX_WALL_MANIFOLDS];
        for (size_t i = 0; i < count; i++)
            clear[i] = (HalfPlane){found[i].manifold.normal, -found[i].manifold.distance};
        Vec2 move;
        if (!half_planes_nearest(clear, count, &move)) return false;
        if (vec2_length(move) > FURTHEST_WAY_OUT * solid->reach) return false;
        *center = shape_slide_by(world, index, *center, move);
    }
    return false;
}

static void eject(World *world, uint32_t index, double depth) {
    Solid solid = rigid_solid(world, index);
    WallManifold found[MAX_WALL_MANIFOLDS];
    if (!wall_manifolds_near(world, index, &solid, 0, -depth * solid.thickness, found)) return;

    // A shape has two contacts even with one wall.
    size_t count = wall_manifolds_near(world, index, &solid, 0, solid.thickness, found);
    if (!solid.shape && !is_cornered(world, index, found, count)) return;

    if (!find_way_out(world, index, &solid)) return;
    Vec2 center = vec2_saturate(solid.motion.path.position, PHYSICS_MAX_COORDINATE);
    world_move_body(world, index, center);
}

void eject_from_corners(World *world, double depth) {
    bool has_other_walls = world->walls.count > (world->bounds != NO_INDEX);
    if (!has_other_walls || !(world->flags_in_use & BODY_CHANGED)) return;

    for (uint32_t index = 0; index < world->details.limit; index++) {
        uint32_t flags = world->bodies[index].flags;
        if ((flags & (BODY_CHANGED | BODY_FIXED | BODY_PUSHES)) == BODY_CHANGED)
            eject(world, index, depth);
    }
}
