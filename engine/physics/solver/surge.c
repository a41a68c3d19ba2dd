// The solver takes back the speed with which it opens an overlap, but in a squeeze it can fail to:
// the contacts lean on each other, and go on pushing a body that is already leaving.
#include "physics/solver/surge.h"

#include "physics/audit/audit.h"
#include "physics/world/rigid.h"

// Where nothing is known to be squeezed, only a rise by this share of the energy counts. A row of
// discs that runs into a corner can rebound so.
#define LEAST_PLAIN_RISE 0.5

static bool may_be_squeezed(const Solver *solver) {
    return (solver->step->world->flags_in_use & (BODY_JAMMED | BODY_RIGID | BODY_FIXED)) ||
           solver->step->overlaps.count > 0 || solver->wedges.count > 0;
}

static float inertia_against_a_disc(const World *world, uint32_t index) {
    double radius = world->bodies[index].radius;
    return (float)(2 * rigid_gyration(world, index) / (radius * radius));
}

double surge_kinetic_energy(const Solver *solver, const Quad *velocities) {
    const World *world = solver->step->world;
    if (audit_world_is_large(world)) return 0;

    Quad sum = {0};
    for (size_t i = 0; i < solver->dynamic_count; i++) {
        Quad energy = velocities[i] * velocities[i] / solver->materials[i].inverse_mass;
        if (solver->poses) energy[2] *= inertia_against_a_disc(world, solver->dynamic[i]);
        sum += energy;
    }
    return (sum[0] + sum[1] + sum[2] / 2) / 2;
}

bool surge_is_likely(const Solver *solver, double before, double after) {
    const Step *step = solver->step;
    const World *world = step->world;
    double rise = after - before;
    if (!may_be_squeezed(solver)) rise -= LEAST_PLAIN_RISE * before;

    // Most steps are cleared by the allowances of a few bodies.
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (rise <= 0) return false;
        const Body *body = &world->bodies[index];
        uint32_t kind = body->flags & (BODY_ALIVE | BODY_FIXED | BODY_SENSOR | BODY_ASLEEP);
        if (kind != BODY_ALIVE) continue;

        double kinetic = world_detail(world, index)->mass * vec2_length2(body->velocity) / 2;
        rise -= audit_allowance(step, index, kinetic);
    }

    double work = 0;
    for (uint32_t i = 0; i < solver->dynamic_count; i++) {
        Vec2 moved = {solver->displacements[i].dx, solver->displacements[i].dy};
        work += vec2_dot(step_acceleration(step, solver->dynamic[i]), moved) /
                solver->materials[i].inverse_mass;
    }
    return !(rise <= positive_part(work)); // so that an overflow counts
}
