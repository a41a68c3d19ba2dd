#include "physics/solver/rigid/contact_side.h"

ContactSide contact_side_of_wall(const World *world, uint32_t index) {
    const WallDef *def = &world_wall(world, index)->def;
    return (ContactSide){.collider = COLLIDER_WALL | index,
                         .flags = BODY_FIXED,
                         .inverse_radius = 1,
                         .friction = def->friction,
                         .bounce = def->bounce};
}

const ContactSide *contact_side_make(Step *step, uint32_t index) {
    const World *world = step->world;
    const Body *body = &world->bodies[index];
    const BodyDetail *detail = world_detail(world, index);
    ContactSide *side = SCRATCH_ARRAY(step->scratch, ContactSide, 1);
    *side = (ContactSide){
        .collider = index,
        .flags = body->flags,
        .inverse_radius = 1 / body->radius,
        .inverse_mass = step_inverse_mass(world, index),
        .turn = body->radius * body->radius * rigid_turning(world, index),
        .friction = detail->friction,
        .bounce = detail->bounce,
        .rolling = world_extra(world, index)->rolling,
        .solid = step_solid(step, index),
        .placed = NULL,
    };

    if (!step->sides)
        step->sides = SCRATCH_ZEROED(step->scratch, ContactSide *, world->details.limit);
    return step->sides[index] = side;
}

const Convex *contact_side_placed(Step *step, uint32_t index) {
    ContactSide *side = step->sides[index];
    if (side->placed) return side->placed;

    Convex local = solid_piece(&side->solid, 0).local;
    Vec2 *points = SCRATCH_ARRAY(step->scratch, Vec2, 2 * (size_t)local.count);
    side->placed = SCRATCH_ARRAY(step->scratch, Convex, 1);
    *side->placed =
        convex_placed(&local, motion_transform(&side->solid.motion), points, points + local.count);
    return side->placed;
}
