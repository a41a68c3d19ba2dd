// Dragging a body with the mouse. It is steered by its velocity, so it collides on the way; or the
// solver pulls it by the point held.
#include "physics/query/drag.h"

#include "physics/world/faces.h"
#include "physics/world/rigid.h"
#include "physics/world/rules.h"

// A throw takes the average velocity over about this many seconds, up to this speed.
#define THROW_MEMORY 0.04
#define THROW_SPEED 6000.0
// A body that meets resistance is pulled no harder than this, in pixels a second squared.
#define PULL 15000.0

BodyId body_dragged(const World *world) {
    return body_alive(world, world->drag.body) ? world->drag.body : (BodyId){0};
}

void body_drag(World *world, BodyId body, Vec2 target) {
    Body *state = world_body(world, body);
    if (!(state->flags & BODY_DRAGGED)) {
        body_release_drag(world);
        Vec2 velocity = state->flags & BODY_FIXED ? state->velocity : (Vec2){0, 0};
        world->drag =
            (Drag){.body = body, .release_velocity = velocity, .top_speed = PHYSICS_MAX_SPEED};
        world_flag_body(world, body.index, BODY_DRAGGED);
    }

    world->drag.target = target;
    world_wake(world, body.index);
}

void body_hold(World *world, Vec2 point) {
    BodyId body = body_dragged(world);
    if (!body.generation) return;

    Drag *drag = &world->drag;
    drag->grip_offset = vec2_sub(point, body_position(world, body));
    drag->grip =
        vec2_unrotate(drag->grip_offset, maths_direction(world_detail(world, body.index)->angle));
}

void body_release_drag(World *world) {
    BodyId body = body_dragged(world);
    if (body.generation) {
        Body *state = world_body(world, body);
        state->flags &= ~(uint32_t)BODY_DRAGGED;
        state->velocity = world->drag.release_velocity;
        world_wake(world, body.index);
    }
    world->drag = (Drag){0};
}

static Vec2 no_faster_than(Vec2 velocity, double speed) {
    return vec2_length(velocity) > speed ? vec2_scale(vec2_normalized(velocity), speed) : velocity;
}

// Blends the last step's motion into the velocity with which the body would be thrown.
static void remember_motion(Drag *drag, const Body *body, double dt) {
    Vec2 recent = {body->motion[0] / dt, body->motion[1] / dt};
    Vec2 blend = vec2_lerp(drag->release_velocity, recent, dt / (dt + THROW_MEMORY));
    drag->release_velocity = no_faster_than(blend, THROW_SPEED);
}

// A body that lost some of the velocity it was given is pulled only a little faster than it now
// goes, so that it does not crush what is in its way. Otherwise the limit doubles at each step.
static double next_top_speed(const Drag *drag, const Body *body, Vec2 wanted, double dt) {
    bool hindered = vec2_dot(body->velocity, drag->velocity) < 0.9 * vec2_length2(drag->velocity);
    double kept = positive_part(vec2_dot(body->velocity, vec2_normalized(wanted)));
    return lesser(hindered ? kept + PULL * dt : 2 * drag->top_speed, PHYSICS_MAX_SPEED);
}

void drag_steer(World *world, double dt) {
    BodyId body = body_dragged(world);
    if (!body.generation) return;

    Body *state = world_body(world, body);
    Drag *drag = &world->drag;
    if (!(state->flags & BODY_FIXED)) remember_motion(drag, state, dt);

    world_wake(world, body.index);
    if (rules_hangs_from_drag(state->flags)) {
        world_flag_body(world, body.index, BODY_NEAR);
        return;
    }

    Vec2 target = rigid_center_for(world, body.index, drag->target);
    Vec2 goal = faces_slide(world, body.index, state->position, target);
    Vec2 wanted = vec2_scale(vec2_sub(goal, state->position), 1 / dt);
    drag->top_speed = next_top_speed(drag, state, wanted, dt);
    drag->velocity = no_faster_than(wanted, drag->top_speed);

    state->velocity = drag->velocity;
}
