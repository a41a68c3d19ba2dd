// The solver opens an overlap with a wall by a push, and then takes back the speed that the push
// gave. If a second wall resists, by friction or by its angle, the two contacts lean on each other
// and some of that speed stays. So a body in that position is moved out before the solver sees it.
#include "physics/integrate/eject.h"

#include "physics/world/faces.h"
#include "physics/world/rules.h"

// Each round takes the faces as planes, and the next corrects for where they are not.
enum { ROUNDS = 4 };
// In radii. A body with further to go is wedged, and is left to the solver.
#define FURTHEST_WAY_OUT 16

static bool has_friction(const World *world, uint32_t index, const Face *face) {
    return world_detail(world, index)->friction > 0 &&
           world_wall(world, face->wall)->def.friction > 0;
}

// Whether another face would resist the push out of the first, which is the deepest.
static bool is_cornered(const World *world, uint32_t index, const Face *faces, size_t count) {
    double radius = world->bodies[index].radius;
    double depth = radius - faces[0].distance;
    for (const Face *face = faces + 1; face < faces + count; face++) {
        double lean = vec2_dot(face->normal, faces[0].normal);
        if (face->distance + depth * lesser(lean, 0) > radius * (1 + TOUCH_GAP)) continue;
        if (lean < -1e-6 || has_friction(world, index, face) || has_friction(world, index, faces))
            return true;
    }
    return false;
}

// False if it finds no place that is clear of the walls.
static bool find_way_out(const World *world, uint32_t index, Vec2 *centre) {
    double radius = world->bodies[index].radius;
    for (int round = 0; round < ROUNDS; round++) {
        Face faces[MAX_FACES];
        size_t count = faces_near(world, index, *centre, 0, radius, faces);
        if (count == 0 || faces[0].distance > radius * (1 - 1e-9)) return true;

        double needs[MAX_FACES];
        for (size_t i = 0; i < count; i++) needs[i] = radius - faces[i].distance;
        Vec2 move;
        if (!faces_least_move(faces, needs, count, &move)) return false;
        if (vec2_length(move) > FURTHEST_WAY_OUT * radius) return false;
        *centre = faces_slide_by(world, index, *centre, move);
    }
    return false;
}

static void eject(World *world, uint32_t index, double depth) {
    const Body *body = &world->bodies[index];
    Vec2 centre = body->position;
    Face faces[MAX_FACES];
    if (!faces_near(world, index, centre, 0, -depth * body->radius, faces)) return;

    size_t count = faces_near(world, index, centre, 0, body->radius, faces);
    if (!is_cornered(world, index, faces, count) || !find_way_out(world, index, &centre)) return;
    centre = vec2_saturate(centre, PHYSICS_MAX_COORDINATE);
    body_set_position(world, body_at_index(world, index), centre);
}

void eject_from_corners(World *world, double depth) {
    bool has_other_walls = world->walls.count > (world->bounds != NO_INDEX);
    if (!has_other_walls || !(world->flags_in_use & BODY_CHANGED)) return;

    for (uint32_t index = 0; index < world->details.limit; index++) {
        uint32_t flags = world->bodies[index].flags;
        if ((flags & (BODY_CHANGED | BODY_FIXED | BODY_PUSHES | BODY_SHAPED)) == BODY_CHANGED)
            eject(world, index, depth);
    }
}
