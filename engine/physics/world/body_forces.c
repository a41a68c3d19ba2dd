// Impulses, forces and torques on bodies, and the velocity of an orbit.
#include "physics/world/rigid.h"

// Keeps a sum of forces finite.
#define MAX_FORCE 1e100

void body_apply_impulse(World *world, BodyId body, Vec2 impulse) {
    if (body_flag(world, body, BODY_FIXED)) return;
    double mass = world_detail(world, body.index)->mass;
    Vec2 velocity = vec2_add_scaled(body_velocity(world, body), impulse, 1 / mass);
    body_set_velocity(world, body, vec2_saturate(velocity, PHYSICS_MAX_SPEED));
}

// The torque or the angular impulse of something that acts at a point.
static double moment_of(const World *world, BodyId body, Vec2 push, Vec2 point) {
    Vec2 arm = vec2_sub(point, world_body(world, body)->position);
    return vec2_cross(arm, vec2_saturate(push, MAX_FORCE));
}

void body_apply_impulse_at(World *world, BodyId body, Vec2 impulse, Vec2 point) {
    if (body_flag(world, body, BODY_FIXED)) return;
    body_apply_impulse(world, body, impulse);

    double gain = moment_of(world, body, impulse, point) / body_inertia(world, body);
    double spin = saturate(world_body(world, body)->spin + gain, PHYSICS_MAX_SPIN);
    body_set_number(world, body, BODY_SPIN, spin);
}

bool body_apply_force(World *world, BodyId body, Vec2 force) {
    if (body_flag(world, body, BODY_FIXED) || vec2_is_zero(force)) return true;
    BodyExtra *extra = world_make_extra(world, body.index);
    if (!extra) return false;

    extra->force = vec2_saturate(vec2_add(extra->force, force), MAX_FORCE);
    extra->is_newly_forced = true;
    world_flag_body(world, body.index, BODY_FORCED);
    world_wake(world, body.index);
    return true;
}

bool body_apply_force_at(World *world, BodyId body, Vec2 force, Vec2 point) {
    // Once the force has made the BodyExtra, the torque cannot be refused.
    return body_apply_force(world, body, force) &&
           body_apply_torque(world, body, moment_of(world, body, force, point));
}

bool body_apply_torque(World *world, BodyId body, double torque) {
    if ((world_body(world, body)->flags & (BODY_FIXED | BODY_UPRIGHT | BODY_SLIDES)) || torque == 0)
        return true;
    BodyExtra *extra = world_make_extra(world, body.index);
    if (!extra) return false;

    extra->torque = saturate(extra->torque + torque, MAX_FORCE);
    extra->is_newly_forced = true;
    world_flag_body(world, body.index, BODY_FORCED);
    world_wake(world, body.index);
    return true;
}

// The mass with which `source` accelerates `body`, if it attracts.
static double felt_mass(const World *world, BodyId source, BodyId body) {
    if (body_flag(world, body, BODY_FIXED)) return 0;
    return world_detail(world, source.index)->mass * world_extra(world, body.index)->gravity_scale;
}

// At the nearest point of an orbit, v^2 = G M (1 + e) / r. With softening, the pull is G M r / s^3
// for s^2 = r^2 + softening^2, so the rate of turn is the root of G M (1 + e) / s^3.
bool body_orbit_velocity(const World *world, BodyId body, BodyId center, bool clockwise,
                         double eccentricity, Vec2 *velocity) {
    Vec2 offset = vec2_sub(world_body(world, body)->position, world_body(world, center)->position);
    double distance = vec2_length(offset);

    // Their relative acceleration comes from both masses, if each pulls the other.
    double mass =
        world_detail(world, center.index)->mass * world_extra(world, body.index)->gravity_scale;
    if (body_flag(world, body, BODY_ATTRACTS)) mass += felt_mass(world, body, center);
    double strength = world->settings.gravitational_constant * mass * (1 + eccentricity);
    if (distance < 1e-100 || strength < 0) return false;

    double softening = world->settings.softening;
    double softened = sqrt(distance * distance + softening * softening);
    double turn_rate = sqrt(strength / softened) / softened;
    Vec2 orbit = vec2_scale(vec2_perpendicular(offset), clockwise ? turn_rate : -turn_rate);
    *velocity = vec2_saturate(vec2_add(body_velocity(world, center), orbit), PHYSICS_MAX_SPEED);
    return true;
}
