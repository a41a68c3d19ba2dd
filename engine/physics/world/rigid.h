// A body's form, be it a disc or a shape: where its origin is, how its mass lies, and its Solid.
#pragma once

#include "physics/core/solid.h"
#include "physics/world/world.h"

// NULL for a disc.
static inline const Shape *rigid_shape(const World *world, uint32_t index) {
    bool is_shaped = world->bodies[index].flags & BODY_SHAPED;
    return is_shaped ? world_detail(world, index)->extra->shape : NULL;
}

// Starts loading what a step reads of a rigid body's BodyExtra.
PREFETCH_INLINE void rigid_prefetch(const World *world, uint32_t index) {
    if (!(world->bodies[index].flags & BODY_RIGID)) return;
    const BodyExtra *extra = world_detail(world, index)->extra;
    __builtin_prefetch(&extra->shape);
    __builtin_prefetch(&extra->center.y);
}

// From its origin to its centre of mass, as it is turned now. Only for a body with a shape.
static inline Vec2 rigid_center_offset(const World *world, uint32_t index) {
    const BodyExtra *extra = world_detail(world, index)->extra;
    return vec2_rotate(extra->center, extra->rotation);
}

// Where its centre of mass is when its origin is at `origin`.
static inline Vec2 rigid_center_for(const World *world, uint32_t index, Vec2 origin) {
    return rigid_shape(world, index) ? vec2_add(origin, rigid_center_offset(world, index)) : origin;
}

static inline Vec2 rigid_origin(const World *world, uint32_t index) {
    Vec2 center = world->bodies[index].position;
    return rigid_shape(world, index) ? vec2_sub(center, rigid_center_offset(world, index)) : center;
}

// About its origin.
static inline double rigid_radius(const World *world, uint32_t index) {
    const Shape *shape = rigid_shape(world, index);
    return shape ? shape->radius : world->bodies[index].radius;
}

static inline double rigid_area(const World *world, uint32_t index) {
    const Shape *shape = rigid_shape(world, index);
    double radius = world->bodies[index].radius;
    return shape ? shape->area : MATHS_PI * radius * radius;
}

// Its inertia divided by its mass.
static inline double rigid_gyration(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    if (body->flags & BODY_SHAPED) return world_detail(world, index)->extra->gyration;
    return body->radius * body->radius / 2;
}

// Its mass divided by its inertia, or 0 if it cannot turn.
static inline double rigid_turning(const World *world, uint32_t index) {
    return world->bodies[index].flags & (BODY_UPRIGHT | BODY_SLIDES)
               ? 0
               : 1 / rigid_gyration(world, index);
}

// What its tolerances are shares of; see rules.h.
static inline double rigid_thickness(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    return body->flags & BODY_SHAPED ? world_detail(world, index)->extra->thickness : body->radius;
}

// As it lies and moves now, without acceleration.
static inline Solid rigid_solid(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    const Shape *shape = rigid_shape(world, index);
    Solid solid = solid_of_disc(body->radius);
    solid.shape = shape;
    solid.thickness = rigid_thickness(world, index);
    solid.motion.path = (Path){.position = body->position, .velocity = body->velocity};
    solid.motion.spin = body->spin;
    if (shape) solid.motion.rotation = world_extra(world, index)->rotation;
    return solid;
}

// Where one end of a joint is, in the world.
static inline Vec2 rigid_joint_end(const World *world, const Joint *joint, uint32_t side) {
    const JointEnd *end = joint_end(joint, side);
    if (!end->body.generation) return end->point;

    Vec2 origin = rigid_origin(world, end->body.index);
    if (!end->anchored) return origin;
    Vec2 rotation = world_extra(world, end->body.index)->rotation;
    return vec2_add(origin, vec2_rotate(joint->anchors[side], rotation));
}

// Whether a joint holds a distance between centres of mass, and so turns nothing.
static inline bool rigid_joins_centers(const World *world, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = joint_end(joint, side)->body;
        if (!body.generation) continue;
        if (joint_turns_end(joint, side)) return false;

        const Shape *shape = rigid_shape(world, body.index);
        if (shape && !vec2_is_zero(shape->center)) return false;
    }
    return true;
}

// Where two bodies are nearest, if that is within a share of the thinner one's thickness.
bool rigid_nearest(const World *world, uint32_t a, uint32_t b, double share, Manifold *manifold);
// The same for a body and a circle, within `range` pixels. The normal points at the body.
bool rigid_nearest_to_circle(const World *world, uint32_t index, Vec2 center, double radius,
                             double range, Manifold *manifold);

// NULL if the heap refuses.
Shape *rigid_copy_shape(World *world, const Shape *shape);
void rigid_free_shape(World *world, Shape *shape);

// Call after a change to what makes a body rigid.
void rigid_update_flags(World *world, uint32_t index);
// Call after a change to its form or its angle. It puts its origin at `origin`, and disturbs it.
void rigid_fit(World *world, uint32_t index, Vec2 origin);
