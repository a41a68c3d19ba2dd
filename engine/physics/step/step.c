// The services that a Step gives its phases: tracks, contact events, failures and timing.
#include "physics/step/step.h"

#include "base/os/clock.h"

void step_make_tracks(Step *step) {
    Track *room = SCRATCH_ARRAY(step->scratch, Track, step->world->details.limit + 1);
    room[0] = (Track){.acceleration = step->world->settings.gravity};
    step->tracks = room + 1;
}

void step_add_contact_event(Step *step, ContactEvent event) {
    if (!touch_is_reported(step->world, event.body, event.other)) return;
    // After the first part of a step, a touch that was open may have ended and begun again.
    if (step->start == 0 && touch_is_open(step->world, event.body, event.other)) return;

    event.time += step->start;
    event.until += step->start;
    *ARRAY_PUSH(step->workspace->contact_events) = event;
}

void step_report_manifold(Step *step, uint32_t body, uint32_t other, const Manifold *manifold,
                          double time) {
    const World *world = step->world;
    Vec2 point = manifold_point(manifold, TOUCH_GAP * rigid_thickness(world, body));
    Solid own = rigid_solid(world, body);
    Vec2 velocity = motion_velocity_at(&own.motion, point);
    if (!collider_is_wall(other)) {
        Solid met = rigid_solid(world, other);
        velocity = vec2_sub(velocity, motion_velocity_at(&met.motion, point));
    }

    ContactEvent event = {
        .body = body,
        .other = other,
        .time = time,
        .until = time,
        .point = point,
        .normal = manifold->normal,
        .speed = greater(-vec2_dot(velocity, manifold->normal), 0),
    };
    step_add_contact_event(step, event);
}

bool step_refuse_crowd(Step *step) {
    return failure_set(step->failure,
                       "too many bodies overlap or cross paths for the physics to follow; spread "
                       "them out, slow them down, or put them on a layer that they ignore");
}

bool step_refuse_memory(Step *step) {
    return failure_set(step->failure, "not enough memory for the physics");
}

void step_time_phase(Step *step, PhysicsPhase phase) {
    if (!step->workspace->times_phases) return;
    double now = clock_now();
    step->workspace->stats.seconds[phase] += now - step->clock;
    step->clock = now;
}
