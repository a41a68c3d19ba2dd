#include "physics/integrate/forces.h"

#include "physics/integrate/attraction.h"
#include "physics/step/step.h"

static double damper_factor(Damper *damper, int which, double rate) {
    if (rate == 0) return 1;
    if (rate != damper->rates[which]) {
        damper->rates[which] = rate;
        damper->losses[which] = 1 - maths_exp(lesser(-rate * damper->dt / 2, 100));
    }
    return 1 - damper->losses[which];
}

void damper_apply(Damper *damper, Body *body, const BodyExtra *extra) {
    if (body->flags & (BODY_FIXED | BODY_DRAGGED)) return;
    Vec2 velocity = vec2_scale(body->velocity, damper_factor(damper, 0, extra->damping));
    body->velocity = vec2_saturate(velocity, PHYSICS_MAX_SPEED);
    body->spin =
        saturate(body->spin * damper_factor(damper, 1, extra->spin_damping), PHYSICS_MAX_SPIN);
}

void forces_apply(Step *step) {
    World *world = step->world;
    if (!(world->flags_in_use & (BODY_ATTRACTS | BODY_FORCED | BODY_DRAGGED))) return;
    size_t mark = step->scratch->used;
    const Vec2 *pulls = world->flags_in_use & BODY_ATTRACTS ? attraction_compute(step) : NULL;
    uint32_t tracked = pulls ? BODY_ALIVE : BODY_FORCED | BODY_DRAGGED;
    Damper damper = {step->dt};
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if (!(body->flags & tracked) || (body->flags & BODY_FIXED)) continue;
        Vec2 acceleration = world->settings.gravity;
        if (pulls) acceleration = vec2_add(acceleration, pulls[index]);
        if (pulls && (body->flags & BODY_ASLEEP)) world_wake(world, index);
        if (body->flags & BODY_FORCED) {
            const BodyDetail *detail = world_detail(world, index);
            acceleration = vec2_add_scaled(vec2_scale(acceleration, detail->extra->gravity_scale),
                                           detail->extra->force, 1 / detail->mass);
            damper_apply(&damper, body, detail->extra);
        }
        if (body->flags & BODY_DRAGGED) acceleration = (Vec2){0, 0};
        step->tracks[index] = (Track){vec2_saturate(acceleration, PHYSICS_MAX_SPEED / step->dt)};
        body->flags |= BODY_TRACKED;
    }
    scratch_rewind(step->scratch, mark);
}
