// Sums gravity, attraction and applied forces into accelerations, and damps velocities.
#include "physics/integrate/forces.h"

#include "physics/integrate/attraction.h"

// The share of a speed that half a step leaves. A negative rate adds speed, within a bound.
static double decay_factor(Decay *last, double rate, double dt) {
    if (rate == 0) return 1;

    if (rate != last->rate) {
        last->rate = rate;
        last->loss = 1 - maths_exp(lesser(-rate * dt / 2, 100));
    }
    return 1 - last->loss;
}

// Whether dragging sets its velocity outright.
static bool is_steered(uint32_t flags) {
    return (flags & BODY_DRAGGED) && !rules_hangs_from_drag(flags);
}

void damper_apply(Damper *damper, Body *body, const BodyExtra *extra) {
    if ((body->flags & BODY_FIXED) || is_steered(body->flags)) return;

    double linear = decay_factor(&damper->linear, extra->damping, damper->dt);
    double angular = decay_factor(&damper->angular, extra->spin_damping, damper->dt);
    body->velocity = vec2_saturate(vec2_scale(body->velocity, linear), PHYSICS_MAX_SPEED);
    body->spin = saturate(body->spin * angular, PHYSICS_MAX_SPIN);
}

void forces_apply(Step *step) {
    World *world = step->world;
    if (!(world->flags_in_use & (BODY_ATTRACTS | BODY_FORCED | BODY_DRAGGED))) return;

    size_t mark = step->scratch->used;
    const Vec2 *pulls = world->flags_in_use & BODY_ATTRACTS ? attraction_compute(step) : NULL;
    uint32_t needs_track = pulls ? BODY_ALIVE : BODY_FORCED | BODY_DRAGGED;
    Damper damper = {.dt = step->dt};

    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if (!(body->flags & needs_track) || (body->flags & BODY_FIXED)) continue;

        Vec2 acceleration = world->settings.gravity;
        if (pulls) {
            acceleration = vec2_add(acceleration, pulls[index]);
            if (body->flags & BODY_ASLEEP) world_wake(world, index);
        }
        if (body->flags & BODY_FORCED) {
            const BodyDetail *detail = world_detail(world, index);
            acceleration = vec2_scale(acceleration, detail->extra->gravity_scale);
            acceleration = vec2_add_scaled(acceleration, detail->extra->force, 1 / detail->mass);
            damper_apply(&damper, body, detail->extra);
            double spin_gain = step_spin_gain(step, index);
            if (spin_gain != 0) body->spin = saturate(body->spin + spin_gain, PHYSICS_MAX_SPIN);
        }
        if (is_steered(body->flags)) acceleration = (Vec2){0, 0};

        acceleration = vec2_saturate(acceleration, PHYSICS_MAX_SPEED / step->dt);
        step->tracks[index] = (Track){.acceleration = acceleration};
        body->flags |= BODY_TRACKED;
    }

    scratch_rewind(step->scratch, mark);
}

void forces_pause(World *world) {
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!(world->bodies[index].flags & BODY_FORCED)) continue;

        BodyExtra *extra = world_detail(world, index)->extra;
        bool is_forced = extra->is_newly_forced;
        if (is_forced && extra->was_forced_in_pause) forces_clear(extra);
        extra->was_forced_in_pause = is_forced;
        extra->is_newly_forced = false;
    }
}
