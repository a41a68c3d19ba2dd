#include "physics/step/floors.h"

#include "physics/world/rigid.h"
#include "physics/world/wall_manifolds.h"

// The cosine of an angle that is only rounding.
#define PARALLEL (1 - 1e-9)

struct Floor {
    uint32_t body, piece;
    Vec2 normal;
    double height;     // of the plane, along the normal
    const Floor *next; // of the same loose body
};

// `normal` points at the loose body. The scene may have changed the fixed one since the contact.
static void add_floor(Step *step, uint32_t loose, Floor floor) {
    const World *world = step->world;
    if (!(world->bodies[floor.body].flags & BODY_SHAPED)) return;
    Solid solid = rigid_solid(world, floor.body);
    if (floor.piece >= solid_piece_count(&solid)) return;

    MovingConvex piece = solid_piece(&solid, floor.piece);
    if (piece.local.count < 2) return;
    Vec2 local = vec2_unrotate(floor.normal, piece.motion.rotation);
    Vec2 side = piece.local.normals[0];
    for (uint32_t edge = 1; edge < piece.local.count; edge++)
        if (vec2_dot(piece.local.normals[edge], local) > vec2_dot(side, local))
            side = piece.local.normals[edge];

    if (!step->floors)
        step->floors = SCRATCH_ZEROED(step->scratch, const Floor *, world->details.limit);
    floor.normal = vec2_rotate(side, piece.motion.rotation);
    floor.height = moving_convex_support(&piece, floor.normal);
    floor.next = step->floors[loose];
    Floor *added = SCRATCH_ARRAY(step->scratch, Floor, 1);
    *added = floor;
    step->floors[loose] = added;
}

void floors_find(Step *step) {
    const World *world = step->world;
    if (!(world->flags_in_use & BODY_FIXED)) return;

    for (uint32_t i = 0; i < world->pair_manifolds.count; i++) {
        const ManifoldWarmStart *contact = &world->pair_manifolds.items[i];
        Pair pieces = manifold_split_pieces(contact->pieces);
        Vec2 normal = {contact->nx, contact->ny};
        if (world->bodies[contact->other].flags & BODY_FIXED)
            add_floor(step, contact->body,
                      (Floor){.body = contact->other, .piece = pieces.b, .normal = normal});
        else if (world->bodies[contact->body].flags & BODY_FIXED)
            add_floor(step, contact->other,
                      (Floor){.body = contact->body,
                              .piece = pieces.a,
                              .normal = vec2_scale(normal, -1)});
    }
}

bool floors_hide(const Step *step, Pair bodies, const PiecePair *pair, const Manifold *manifold,
                 double thickness) {
    if (!step->floors || collider_is_wall(bodies.b)) return false;
    bool a_is_fixed = step->world->bodies[bodies.a].flags & BODY_FIXED;
    if (!a_is_fixed && !(step->world->bodies[bodies.b].flags & BODY_FIXED)) return false;

    const MovingConvex *loose = a_is_fixed ? &pair->b : &pair->a;
    const MovingConvex *fixed = a_is_fixed ? &pair->a : &pair->b;
    uint32_t body = a_is_fixed ? bodies.a : bodies.b;
    uint32_t piece = a_is_fixed ? pair->piece_a : pair->piece_b;
    Vec2 normal = vec2_scale(manifold->normal, a_is_fixed ? -1 : 1);

    const Floor *floor = step->floors[a_is_fixed ? bodies.b : bodies.a];
    for (; floor; floor = floor->next) {
        if (floor->body == body && floor->piece == piece) continue;

        // Another stretch of the same floor is kept, since it bears the body elsewhere.
        if (vec2_dot(normal, floor->normal) > (manifold->count == 2 ? SAME_FACE : PARALLEL))
            continue;

        double rise = moving_convex_support(fixed, floor->normal) - floor->height;
        double sinking =
            floor->height + moving_convex_support(loose, vec2_scale(floor->normal, -1));
        if (rise < TOUCH_GAP * thickness && sinking < GRAZE_DEPTH * thickness) return true;
    }
    return false;
}
