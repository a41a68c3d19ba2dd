// A thing may have several glides in one step, as when one tween moves its x and another its angle.
// They are begun from the last to the first and ended in the other order, so that they nest.
#include "physics/world/glide.h"

#include "physics/world/workspace.h"

static bool can_glide(const World *world, Collider collider) {
    if (collider.wall.generation) return wall_alive(world, collider.wall);
    return body_alive(world, collider.body) && body_flag(world, collider.body, BODY_FIXED);
}

static GlideState read_state(const World *world, Collider collider) {
    if (collider.wall.generation) {
        WallDef def = wall_read(world, collider.wall);
        return (GlideState){.position = def.position,
                            .velocity = def.velocity,
                            .angle = def.angle,
                            .spin = def.spin};
    }
    return (GlideState){.position = body_position(world, collider.body),
                        .velocity = body_velocity(world, collider.body),
                        .angle = body_number(world, collider.body, BODY_ANGLE),
                        .spin = body_number(world, collider.body, BODY_SPIN)};
}

static void write_state(World *world, Collider collider, GlideState state) {
    state.position = vec2_saturate(state.position, PHYSICS_MAX_COORDINATE);
    state.velocity = vec2_saturate(state.velocity, PHYSICS_MAX_SPEED);
    state.spin = saturate(state.spin, PHYSICS_MAX_SPIN);

    if (collider.wall.generation) {
        WallDef def = wall_read(world, collider.wall);
        def.position = state.position;
        def.velocity = state.velocity;
        def.angle = state.angle;
        def.spin = state.spin;
        wall_write(world, collider.wall, &def);
    } else {
        body_set_number(world, collider.body, BODY_ANGLE, state.angle);
        body_set_number(world, collider.body, BODY_SPIN, state.spin);
        body_set_position(world, collider.body, state.position);
        body_set_velocity(world, collider.body, state.velocity);
    }
}

// The point that its velocity belongs to. A shape's is not the point that it is placed by.
static Vec2 pivot_of(const World *world, Collider collider) {
    if (collider.wall.generation) return wall_read(world, collider.wall).position;
    return body_center_of_mass(world, collider.body);
}

void glide_note(World *world, Collider collider) {
    if (!can_glide(world, collider)) return;
    *ARRAY_PUSH(workspace_of(world)->glides) =
        (Glide){.collider = collider, .from = read_state(world, collider)};
}

void physics_set_gliding(World *world, bool gliding) {
    Workspace *workspace = workspace_of(world);
    world->is_gliding = gliding;
    for (; workspace->glides_closed < workspace->glides.count; workspace->glides_closed++) {
        Glide *glide = &workspace->glides.items[workspace->glides_closed];
        if (can_glide(world, glide->collider)) glide->to = read_state(world, glide->collider);
    }
}

// A coordinate that has been set since the glide has jumped.
static double start_of(double now, double from, double to) {
    return now == to ? from : now;
}

static void begin_glide(World *world, Glide *glide, double dt) {
    const GlideState *from = &glide->from;
    const GlideState *to = &glide->to;
    GlideState state = glide->own = read_state(world, glide->collider);
    Vec2 goal = pivot_of(world, glide->collider);

    state.position.x = start_of(state.position.x, from->position.x, to->position.x);
    state.position.y = start_of(state.position.y, from->position.y, to->position.y);
    state.angle = start_of(state.angle, from->angle, to->angle);
    write_state(world, glide->collider, state);

    Vec2 way = vec2_sub(goal, pivot_of(world, glide->collider));
    state.velocity = vec2_add_scaled(state.velocity, way, 1 / dt);
    state.spin += (glide->own.angle - state.angle) / dt;
    write_state(world, glide->collider, state);
}

void glides_begin_step(World *world, double dt) {
    assert(!world->is_gliding);
    Workspace *workspace = world->workspace;
    for (size_t i = workspace->glides.count; i > 0; i--) {
        Glide *glide = &workspace->glides.items[i - 1];
        if (can_glide(world, glide->collider)) begin_glide(world, glide, dt);
    }
}

// It ends where its own velocity would have taken it after a jump, to the bit.
static void end_glide(World *world, const Glide *glide, double dt, int parts) {
    GlideState state = glide->own;
    write_state(world, glide->collider, state);
    if (vec2_is_zero(state.velocity) && state.spin == 0) return;

    Vec2 pivot = pivot_of(world, glide->collider);
    Vec2 offset = vec2_sub(state.position, pivot);
    for (int part = 0; part < parts; part++) {
        pivot = vec2_add_scaled(pivot, state.velocity, dt / parts);
        state.angle += state.spin * (dt / parts);
    }
    state.position = vec2_add(pivot, vec2_rotate(offset, maths_direction(state.spin * dt)));
    write_state(world, glide->collider, state);
}

void glides_end_step(World *world, double dt, int parts) {
    Workspace *workspace = world->workspace;
    for (size_t i = 0; i < workspace->glides.count; i++) {
        const Glide *glide = &workspace->glides.items[i];
        if (can_glide(world, glide->collider)) end_glide(world, glide, dt, parts);
    }
    workspace_clear_glides(workspace);
}
