// As a shape turns, the arms of its loads change, so a load F at one point is a torsion spring of
// up to about 2 F r. A manifold's arms stand still for the step, which makes that spring explicit:
// above about a radian a step it is unstable. So such a shape gets just enough implicit damping to
// bring it down to one (Andrews, Teichmann and Kry, "Geometric stiffness for real-time constrained
// multibody dynamics", 2017). That divides its spin, and what torques add to it, by one factor.
#include "physics/solver/rigid/rocking.h"

typedef struct Pinch {
    float stiffness; // the square of its radians a second
    uint32_t points; // that bear a load
} Pinch;

// Two points that both bear a load hold the angle themselves.
static bool is_a_pivot(const ManifoldContact *contact) {
    return (contact->impulses[0] > 0) != (contact->impulses[1] > 0);
}

// `load` is F r^2 over the inertia.
static void add_load(const World *world, Pinch *pinches, uint32_t collider, float load) {
    if (collider_is_wall(collider) || !(world->bodies[collider].flags & BODY_SHAPED)) return;
    pinches[collider].stiffness += 2 * load / (float)world->bodies[collider].radius;
    pinches[collider].points++;
}

static void add_loads(const World *world, const ManifoldSet *set, Pinch *pinches) {
    for (size_t i = 0; i < set->contacts.count; i++) {
        const ManifoldContact *contact = &set->contacts.items[i];
        if (!is_a_pivot(contact)) continue;

        float force = (contact->impulses[0] + contact->impulses[1]) /
                      (contact->inverse_mass_a + contact->inverse_mass_b);
        add_load(world, pinches, contact->body, force * contact->inverse_mass_a * contact->turn_a);
        add_load(world, pinches, contact->other, force * contact->inverse_mass_b * contact->turn_b);
    }
}

// At least 1. A joint that turns a body would not know of the damping.
static float damping_of(const Step *step, const Pinch *pinches, uint32_t collider) {
    if (collider_is_wall(collider) || pinches[collider].points < 2) return 1;
    float damping = (float)(pinches[collider].stiffness * step->dt * step->dt);
    return damping > 1 && world_extra(step->world, collider)->turning_joints == 0 ? damping : 1;
}

static void damp_torques(const Step *step, ManifoldSet *set, const Pinch *pinches) {
    for (size_t i = 0; i < set->contacts.count; i++) {
        ManifoldContact *contact = &set->contacts.items[i];
        contact->turn_a /= damping_of(step, pinches, contact->body);
        contact->turn_b /= damping_of(step, pinches, contact->other);
    }
}

void rocking_damp(Solver *solver) {
    const Step *step = solver->step;
    World *world = step->world;
    if (!(world->flags_in_use & BODY_SHAPED)) return;

    Pinch *pinches = SCRATCH_ZEROED(step->scratch, Pinch, world->details.limit);
    add_loads(world, &solver->pair_manifolds, pinches);
    add_loads(world, &solver->wall_manifolds, pinches);

    bool any = false;
    for (uint32_t i = 0; i < solver->dynamic_count; i++) {
        float damping = damping_of(step, pinches, solver->dynamic[i]);
        if (damping == 1) continue;
        world->bodies[solver->dynamic[i]].spin /= damping;
        any = true;
    }
    if (!any) return;

    damp_torques(step, &solver->pair_manifolds, pinches);
    damp_torques(step, &solver->wall_manifolds, pinches);
}
