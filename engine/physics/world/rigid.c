// Gives bodies their shapes and their rolling resistance, and measures how near two are.
#include "physics/world/rigid.h"

bool rigid_nearest(const World *world, uint32_t a, uint32_t b, double share, Manifold *manifold) {
    Solid first = rigid_solid(world, a);
    Solid second = rigid_solid(world, b);
    double range = share * lesser(first.thickness, second.thickness);
    return solids_nearest(&first, &second, range, manifold);
}

bool rigid_nearest_to_circle(const World *world, uint32_t index, Vec2 center, double radius,
                             double range, Manifold *manifold) {
    Solid solid = rigid_solid(world, index);
    Solid circle = solid_of_disc(radius);
    circle.motion.path.position = center;
    return solids_nearest(&solid, &circle, range, manifold);
}

Shape *rigid_copy_shape(World *world, const Shape *shape) {
    Shape *copy = heap_alloc(world->heap, shape->size);
    return copy ? memcpy(copy, shape, shape->size) : NULL;
}

void rigid_free_shape(World *world, Shape *shape) {
    if (shape) heap_free(world->heap, shape, shape->size);
}

void rigid_update_flags(World *world, uint32_t index) {
    BodyDetail *detail = world_detail(world, index);
    BodyExtra *extra = detail->extra;
    world->bodies[index].flags &= ~(BODY_RIGID | BODY_SHAPED);
    bool slides = world->bodies[index].flags & BODY_SLIDES;
    if (!extra || !(extra->shape || extra->rolling != 0 || extra->turning_joints > 0 || slides))
        return;

    world_flag_body(world, index, BODY_RIGID | (extra->shape ? BODY_SHAPED : 0));
    extra->rotation = maths_direction(detail->angle);
}

void rigid_fit(World *world, uint32_t index, Vec2 origin) {
    rigid_update_flags(world, index);
    const Shape *shape = rigid_shape(world, index);
    BodyDetail *detail = world_detail(world, index);
    if (shape) {
        world->bodies[index].radius = shape->reach;
        detail->extra->center = shape->center;
        detail->extra->thickness = shape->thickness;
        detail->extra->gyration = shape->gyration;
    }

    if (!detail->own_mass) detail->mass = rigid_area(world, index);
    world_move_body(world, index, rigid_center_for(world, index, origin));
}

const Shape *body_shape(const World *world, BodyId body) {
    assert(body_alive(world, body));
    return rigid_shape(world, body.index);
}

static bool same_shape(const Shape *a, const Shape *b) {
    return a && b && a->size == b->size && memcmp((const char *)a, (const char *)b, a->size) == 0;
}

bool body_set_shape(World *world, BodyId body, const Shape *shape) {
    const Shape *old = body_shape(world, body);
    double radius = shape ? shape->radius : rigid_radius(world, body.index);
    if (shape && shape_is_disc(shape)) shape = NULL;
    if (!old && !shape) return body_set_number(world, body, BODY_RADIUS, radius);
    if (same_shape(old, shape)) return true;

    BodyExtra *extra = world_make_extra(world, body.index);
    Shape *copy = extra && shape ? rigid_copy_shape(world, shape) : NULL;
    if (!extra || (shape && !copy)) return false;

    Vec2 origin = rigid_origin(world, body.index);
    rigid_free_shape(world, extra->shape);
    extra->shape = copy;
    world->bodies[body.index].radius = radius;
    rigid_fit(world, body.index, origin);
    return true;
}

double body_rolling(const World *world, BodyId body) {
    assert(body_alive(world, body));
    return world_extra(world, body.index)->rolling;
}

bool body_set_rolling(World *world, BodyId body, double rolling) {
    if (body_rolling(world, body) == rolling) return true;
    BodyExtra *extra = world_make_extra(world, body.index);
    if (!extra) return false;

    extra->rolling = rolling;
    rigid_update_flags(world, body.index);
    world_disturb(world, body.index);
    return true;
}

Vec2 body_center_of_mass(const World *world, BodyId body) {
    return world_body(world, body)->position;
}

double body_inertia(const World *world, BodyId body) {
    assert(body_alive(world, body));
    return world_detail(world, body.index)->mass * rigid_gyration(world, body.index);
}
