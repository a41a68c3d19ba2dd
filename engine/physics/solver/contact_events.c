// Finds which of the solver's contacts touched, and when, where and how hard.
#include "physics/solver/contact_events.h"

#include "physics/solver/wall_contacts.h"

const Vec2 *contact_events_save_velocities(const Step *step) {
    const World *world = step->world;
    if (!(world->flags_in_use & BODY_REPORTS)) return NULL;

    Vec2 *velocities = SCRATCH_ARRAY(step->scratch, Vec2, world->details.limit);
    for (uint32_t i = 0; i < world->details.limit; i++) velocities[i] = world->bodies[i].velocity;
    return velocities;
}

// When a gap closes at a speed, or else the end of the step.
static double time_of_touch(const Step *step, double gap, double speed) {
    if (gap <= 0) return 0;
    return gap < speed * step->dt ? gap / speed : step->dt;
}

static void report_pair(Step *step, const PairContact *pair, const Vec2 *velocities) {
    const World *world = step->world;
    const Body *a = &world->bodies[pair->a];
    const Body *b = &world->bodies[pair->b];
    if (!((a->flags | b->flags) & BODY_REPORTS)) return;

    bool was_pushed = pair->total > 0 || pair->gap < 0;
    if (!was_pushed && pair->gap > TOUCH_GAP * lesser(a->radius, b->radius)) return;

    Vec2 normal = {pair->nx, pair->ny};
    double speed = vec2_dot(vec2_sub(velocities[pair->b], velocities[pair->a]), normal);
    double time = time_of_touch(step, pair->gap, speed);
    Vec2 center = vec2_add_scaled(a->position, velocities[pair->a], time);
    double mass = 1 / (step_inverse_mass(world, pair->a) + step_inverse_mass(world, pair->b));

    ContactEvent event = {
        .body = pair->a,
        .other = pair->b,
        .time = time,
        .until = time,
        .point = vec2_add_scaled(center, normal, -a->radius),
        .normal = normal,
        .speed = greater(speed, 0),
        .impulse = pair->total * mass,
    };
    step_add_contact_event(step, event);
}

static void report_wall(Step *step, const WallContact *contact) {
    const World *world = step->world;
    double radius = world->bodies[contact->body].radius;
    if (contact->total == 0 && contact->first_gap > TOUCH_GAP * radius) return;

    double time = time_of_touch(step, contact->first_gap, contact->speed);
    ContactEvent event = {
        .body = contact->body,
        .other = COLLIDER_WALL | contact->face.wall,
        .time = time,
        .until = time,
        .point = contact->face.point,
        .normal = contact->face.normal,
        .speed = greater(contact->speed, 0),
        .impulse = contact->total * world_detail(world, contact->body)->mass,
    };
    step_add_contact_event(step, event);
}

static void report_manifold(Step *step, const ManifoldContact *contact) {
    const World *world = step->world;
    int nearer = contact->gaps[1] < contact->gaps[0];
    double gap = contact->gaps[nearer];
    double touch_gap = TOUCH_GAP * rigid_thickness(world, contact->body);
    if (!touch_is_reported(world, contact->body, contact->other)) return;
    if (contact->total == 0 && gap > touch_gap) return;

    // A flat contact is reported at its middle. The arm and the lever give the point back.
    double arm = contact->arms_a[nearer];
    if (contact->gaps[!nearer] < gap + touch_gap) arm = (arm + contact->arms_a[!nearer]) / 2;
    const Body *body = &world->bodies[contact->body];
    Vec2 normal = {contact->nx, contact->ny};
    Vec2 offset = vec2_scale(vec2_rotate((Vec2){contact->lever_a, -arm}, normal), body->radius);

    Path path = step_path(step, contact->body);
    double time = time_of_touch(step, gap, contact->speed);
    ContactEvent event = {
        .body = contact->body,
        .other = contact->other,
        .time = time,
        .until = time,
        .point = vec2_add(path_after(&path, gap > 0 ? step->dt : 0).position, offset),
        .normal = normal,
        .speed = greater(contact->speed, 0),
        .impulse = contact->total / ((double)contact->inverse_mass_a + contact->inverse_mass_b),
    };
    step_add_contact_event(step, event);
}

void contact_events_report(const Solver *solver, const Vec2 *velocities) {
    for (size_t i = 0; velocities && i < solver->pairs.count; i++)
        report_pair(solver->step, &solver->pairs.items[i], velocities);

    for (size_t i = 0; i < solver->walls.count; i++)
        report_wall(solver->step, &solver->walls.items[i]);

    for (size_t i = 0; velocities && i < solver->pair_manifolds.contacts.count; i++)
        report_manifold(solver->step, &solver->pair_manifolds.contacts.items[i]);

    for (size_t i = 0; i < solver->wall_manifolds.contacts.count; i++)
        report_manifold(solver->step, &solver->wall_manifolds.contacts.items[i]);
}
