#include "physics/solver/rigid/first_loads.h"

#include <stdlib.h>

// The least cosine between gravity and the normal of a level contact.
#define LEVEL 0.999

// A point at which a new body rests on something.
typedef struct Support {
    double height;           // of the upper body's centre
    uint32_t upper, lower;   // solver indices; `lower` is Solver.dynamic_count for the ground
    double upper_x, lower_x; // sideways from each centre
    double inverse_mass;     // of the two together
    float *warm_start;
    size_t order; // in which it was listed
} Support;

typedef ARRAY(Support) Supports;

// What presses down on a body, its own weight included.
typedef struct Burden {
    double force, moment;
    bool is_grounded;
} Burden;

static void list_supports(const Solver *solver, ManifoldContact *contact, Supports *supports) {
    const Step *step = solver->step;
    const World *world = step->world;
    Vec2 up = vec2_scale(world->settings.gravity, -1 / step->gravity);
    double facing = vec2_dot((Vec2){contact->nx, contact->ny}, up);
    bool is_wall = collider_is_wall(contact->other);
    if (fabs(facing) < LEVEL || (is_wall && facing < 0)) return;

    bool a_is_upper = facing > 0;
    uint32_t upper = a_is_upper ? contact->body : contact->other;
    uint32_t lower = a_is_upper ? contact->other : contact->body;
    const Body *body = &world->bodies[upper];
    if ((body->flags & (BODY_NEW | BODY_FIXED | BODY_JOINTED)) != BODY_NEW) return;
    if (body_is_moving(body)) return;

    double lower_radius = is_wall ? 0 : world->bodies[lower].radius;
    for (int i = 0; i < 2; i++) {
        if (contact->gaps[i] > TOUCH_GAP * rigid_thickness(world, upper)) continue;
        size_t order = supports->count;
        *SCRATCH_PUSH(step->scratch, *supports) = (Support){
            .height = vec2_dot(body->position, up),
            .upper = solver->solver_index[upper],
            .lower = is_wall ? solver->dynamic_count : solver->solver_index[lower],
            .upper_x = (a_is_upper ? contact->arms_a[i] : -contact->arms_b[i]) * body->radius,
            .lower_x = (a_is_upper ? contact->arms_b[i] : -contact->arms_a[i]) * lower_radius,
            .inverse_mass = contact->inverse_mass_a + contact->inverse_mass_b,
            .warm_start = &contact->impulses[i],
            .order = order,
        };
    }
}

// From the ground up, and across each body. Ties are broken so that every qsort agrees.
static int compare_supports(const void *first, const void *second) {
    const Support *a = first;
    const Support *b = second;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    if (a->upper != b->upper) return a->upper < b->upper ? -1 : 1;
    if (a->upper_x != b->upper_x) return a->upper_x < b->upper_x ? -1 : 1;
    if (a->lower != b->lower) return a->lower < b->lower ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Drops the supports that do not lead down to the ground, since what stands on those is falling.
static void keep_grounded(Supports *supports, Burden *burdens) {
    size_t kept = 0;
    for (size_t i = 0; i < supports->count; i++) {
        Support support = supports->items[i];
        if (!burdens[support.lower].is_grounded) continue;
        burdens[support.upper].is_grounded = true;
        supports->items[kept++] = support;
    }
    supports->count = kept;
}

static void bear(const Support *support, double force, Burden *burdens) {
    *support->warm_start += (float)(force * support->inverse_mass);
    burdens[support->lower].force += force;
    burdens[support->lower].moment += force * support->lower_x;
}

// By the law of the lever, between a body's outermost supports. One that would topple passes
// nothing.
static void pass_down(const Solver *solver, const Support *left, const Support *right,
                      Burden *burdens) {
    const Step *step = solver->step;
    uint32_t index = solver->dynamic[left->upper];
    double fall = vec2_dot(step_acceleration(step, index), step->world->settings.gravity);
    double weight = world_detail(step->world, index)->mass * fall / step->gravity;
    double force = burdens[left->upper].force + weight;
    if (force <= 0) return;

    double x = burdens[left->upper].moment / force;
    if (x <= left->upper_x || x >= right->upper_x) return;
    double right_share = (x - left->upper_x) / (right->upper_x - left->upper_x);
    bear(left, force * (1 - right_share), burdens);
    bear(right, force * right_share, burdens);
}

void first_loads_estimate(Solver *solver) {
    Step *step = solver->step;
    if (!(step->world->flags_in_use & BODY_NEW) || step->gravity == 0) return;

    Supports supports = {0};
    for (size_t i = 0; i < solver->wall_manifolds.contacts.count; i++)
        list_supports(solver, &solver->wall_manifolds.contacts.items[i], &supports);
    for (size_t i = 0; i < solver->pair_manifolds.contacts.count; i++)
        list_supports(solver, &solver->pair_manifolds.contacts.items[i], &supports);
    if (supports.count == 0) return;
    qsort(supports.items, supports.count, sizeof *supports.items, compare_supports);

    Burden *burdens = SCRATCH_ZEROED(step->scratch, Burden, solver->dynamic_count + 1);
    burdens[solver->dynamic_count].is_grounded = true;
    keep_grounded(&supports, burdens);

    for (size_t end = supports.count; end > 0;) {
        const Support *right = &supports.items[end - 1];
        while (end > 0 && supports.items[end - 1].upper == right->upper) end--;
        pass_down(solver, &supports.items[end], right, burdens);
    }
}
