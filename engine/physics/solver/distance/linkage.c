// Carries the state of each linkage between the solver and its Truss.
#include "physics/solver/distance/linkage.h"

#include "physics/solver/wall_contacts.h"

// The share of a bar's error that a substep removes, beyond the second share of its size. Removing
// the last of it would lift a straight bridge, and so throw its load.
#define RECOVERY 0.8
#define SLOP 5e-4
// The share of its last impulse that a wall gives without yielding. Below 1, the impulse stays
// finite when a body is pulled against a wall for good.
#define WALL_MEMORY 0.9

static Vec2 velocity_of(const SolverBody *body) {
    return (Vec2){body->vx, body->vy};
}

// A link's stretch, in two parts. The elastic part holds its tension. The rest is an error, left by
// a contact or by the scene, and is removed by moving the bodies, so that it gives them no speed.
typedef struct Stretch {
    double distance, elastic, error;
} Stretch;

// Also sets the bar's offset, and its tension as a guess.
static Stretch measure_link(const Linkage *linkage, uint32_t index) {
    const DistanceConstraint *link = linkage->links[index];
    Bar *bar = &linkage->truss.bars[index];
    bar->offset = distance_offset(link);
    bar->tension = linkage->tensions[index];

    double distance = vec2_length(bar->offset);
    double stretch = distance - link->length;
    double elastic = bar->type == BAR_PIN ? 0 : bar->tension * linkage->truss.h / bar->stiffness;
    elastic = maths_clamp(elastic, lesser(stretch, 0), greater(stretch, 0));
    return (Stretch){.distance = distance, .elastic = elastic, .error = stretch - elastic};
}

// Sets a link's bar to keep its error as it is. Returns its elastic energy.
static double hold_link(const Linkage *linkage, uint32_t index) {
    const DistanceConstraint *link = linkage->links[index];
    const Truss *truss = &linkage->truss;
    Bar *bar = &truss->bars[index];
    Stretch stretch = measure_link(linkage, index);

    bar->length =
        link->length + (bar->type == BAR_ROPE ? greater(stretch.error, 0) : stretch.error);
    if (bar->type == BAR_PIN) {
        bar->offset = (Vec2){0, 0};
        bar->length = 0;
    }

    bar->ground_velocity = (Vec2){0, 0};
    if (truss->ends[index].a == truss->node_count) bar->ground_velocity = velocity_of(link->a);
    if (truss->ends[index].b == truss->node_count)
        bar->ground_velocity = vec2_scale(velocity_of(link->b), -1);

    double speed = stretch.elastic / truss->h;
    return bar->stiffness * speed * speed / 2;
}

// Sets a contact's bar to let the gap close, and takes its impulse out of the free velocity. The
// wall's own stages open an overlap, and add friction.
static void hold_contact(const Linkage *linkage, uint32_t index) {
    const WallContact *contact = linkage->contacts[index];
    const Truss *truss = &linkage->truss;
    Bar *bar = &truss->bars[index];
    bar->normal = (Vec2){-contact->nx, -contact->ny};
    bar->ground_velocity = vec2_scale(bar->normal, contact->wall_normal);
    bar->tension = contact->normal * bar->mass;
    bar->length = greater(contact->gap, 0) - WALL_MEMORY * bar->tension * truss->h / bar->stiffness;

    Vec2 *free = &truss->free[truss->ends[index].a];
    *free = vec2_add_scaled(*free, bar->normal, contact->normal);
}

// A solve that is cut short may not have the momentum that it should.
static void restore_momentum(Truss *truss) {
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        GraphEdge ends = truss->ends[i];
        bool is_grounded = ends.a == truss->node_count || ends.b == truss->node_count;
        if (is_grounded && truss->bars[i].is_active) return;
    }

    Vec2 lack = {0, 0};
    double mass = 0;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 change = vec2_sub(truss->free[node], truss->velocities[node]);
        lack = vec2_add_scaled(lack, change, truss->masses[node]);
        mass += truss->masses[node];
    }
    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->velocities[node] = vec2_add_scaled(truss->velocities[node], lack, 1 / mass);
}

// Gives the bodies their velocities.
static void solve(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    if (!truss_solve(truss, linkage->iterations)) restore_momentum(truss);
    truss_limit_energy(truss, linkage->stored);

    for (uint32_t node = 0; node < truss->node_count; node++) {
        SolverBody *body = &solver->bodies[linkage->solver_indices[node]];
        body->vx = (float)truss->velocities[node].x;
        body->vy = (float)truss->velocities[node].y;
        linkage->applied[node] = vec2_sub(velocity_of(body), truss->free[node]);
        linkage->last_velocities[node] = truss->velocities[node];

        // Those two corrections reach a body whose ropes are all slack, and it must keep them.
        uint32_t index = solver->dynamic[linkage->solver_indices[node]];
        if (vec2_taxicab(linkage->applied[node]) > NOISE_SPEED)
            solver->step->world->bodies[index].flags |= BODY_DRIVEN;
    }
}

// Also gives the links and contacts their impulses.
static void solve_and_store(const Solver *solver, Linkage *linkage) {
    const Truss *truss = &linkage->truss;
    solve(solver, linkage);

    for (uint32_t i = 0; i < linkage->link_count; i++) {
        const Bar *bar = &truss->bars[i];
        linkage->tensions[i] = bar->tension;
        linkage->links[i]->impulse = (float)(-bar->tension / bar->mass);
        linkage->links[i]->acted |= bar->tension != 0;
    }

    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        const Bar *bar = &truss->bars[i];
        WallContact *contact = linkage->contacts[i];
        float normal = (float)(bar->tension / bar->mass);
        contact->applied.x += (normal - contact->normal) * contact->nx;
        contact->applied.y += (normal - contact->normal) * contact->ny;
        contact->normal = normal;

        Vec2 *applied = &linkage->applied[truss->ends[i].a];
        *applied = vec2_add_scaled(*applied, bar->normal, normal);
    }
}

// A direct solve needs no warm start, so it begins by taking back what the links last applied.
static void solve_velocities(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 velocity = velocity_of(&solver->bodies[linkage->solver_indices[node]]);
        truss->free[node] = vec2_sub(velocity, linkage->applied[node]);
        truss->velocities[node] = linkage->last_velocities[node];
    }

    linkage->stored = 0;
    for (uint32_t i = 0; i < linkage->link_count; i++) linkage->stored += hold_link(linkage, i);
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) hold_contact(linkage, i);
    solve_and_store(solver, linkage);
}

void linkages_solve(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        solve_velocities(solver, &solver->linkages.items[i]);
}

// Adds to the free velocities what has changed since the last solve. False if nothing has.
static bool take_changes(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    bool has_changed = false;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        const SolverBody *body = &solver->bodies[linkage->solver_indices[node]];
        Vec2 last = linkage->last_velocities[node];
        Vec2 change = {body->vx - (float)last.x, body->vy - (float)last.y};
        truss->free[node] = vec2_add(truss->free[node], change);
        has_changed |= !vec2_is_zero(change);
    }
    return has_changed;
}

void linkages_solve_again(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++) {
        Linkage *linkage = &solver->linkages.items[i];
        if (take_changes(solver, linkage)) solve_and_store(solver, linkage);
    }
}

// The part of a link's error that is to be removed. A slack rope has none.
static double excess_of(const Bar *bar, Stretch stretch) {
    if (bar->type == BAR_ROPE && stretch.error < 0) return 0;
    return stretch.error - saturate(stretch.error, SLOP * bar->size);
}

// The share of every link's excess to remove, or 0 if none is worth a solve. One share for all
// spreads evenly an error that cannot be removed.
static double recovery_of(const Linkage *linkage) {
    bool is_needed = false;
    double share = RECOVERY;
    for (uint32_t i = 0; i < linkage->link_count; i++) {
        const Bar *bar = &linkage->truss.bars[i];
        double excess = fabs(excess_of(bar, measure_link(linkage, i)));
        double most = linkage->links[i]->pull_speed * linkage->truss.h;
        is_needed |= excess > SLOP * bar->size;
        if (excess * share > most && most > 0) share = most / excess;
    }
    return is_needed ? share : 0;
}

// Sets a link's bar to remove a share of its excess.
static void correct_link(const Linkage *linkage, uint32_t index, double share) {
    Bar *bar = &linkage->truss.bars[index];
    Stretch stretch = measure_link(linkage, index);
    double correction = share * excess_of(bar, stretch);
    bar->ground_velocity = (Vec2){0, 0};
    bar->length = stretch.distance - correction;

    if (bar->type == BAR_ROPE && stretch.error < 0) bar->length = linkage->links[index]->length;
    if (bar->type == BAR_PIN) {
        bar->offset = vec2_scale(bar->offset, correction / greater(stretch.distance, 1e-12));
        bar->length = 0;
    }
}

// Whether the correction just made has left a link to the ground far too long.
static bool cannot_reach(const Linkage *linkage) {
    const Truss *truss = &linkage->truss;
    for (uint32_t i = 0; i < linkage->link_count; i++) {
        const Bar *bar = &truss->bars[i];
        GraphEdge ends = truss->ends[i];
        bool is_grounded = ends.a == truss->node_count || ends.b == truss->node_count;
        if (is_grounded && bar->tension * truss->h > SLOP * bar->size * bar->stiffness) return true;
    }
    return false;
}

// Links that cannot reach are drawn straight again at every substep. Their bodies lose the speed
// that this undoes, or they would gather it without moving.
static void stop_undone_motion(const Solver *solver, Linkage *linkage) {
    for (uint32_t node = 0; node < linkage->truss.node_count; node++) {
        SolverBody *body = &solver->bodies[linkage->solver_indices[node]];
        Vec2 move = linkage->truss.velocities[node];
        double against = -vec2_dot(velocity_of(body), move);
        if (!(against > 0)) continue;

        Vec2 change = vec2_scale(move, lesser(against / vec2_length2(move), 1));
        body->vx += (float)change.x;
        body->vy += (float)change.y;
        linkage->applied[node] = vec2_add(linkage->applied[node], change);
    }
}

// Moves the bodies as little as will correct the links: a solve from rest, for one substep.
static void correct_positions(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    double share = recovery_of(linkage);
    if (share == 0) return;
    for (uint32_t i = 0; i < linkage->link_count; i++) correct_link(linkage, i, share);

    // A contact's gap is from before the bodies moved.
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        const WallContact *contact = linkage->contacts[i];
        Bar *bar = &truss->bars[i];
        bar->normal = (Vec2){-contact->nx, -contact->ny};
        double approach =
            vec2_dot(velocity_of(&solver->bodies[contact->solver_index]), bar->normal);
        bar->length = positive_part(contact->gap - (approach + contact->wall_normal) * truss->h);
        bar->ground_velocity = (Vec2){0, 0};
    }

    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->free[node] = truss->velocities[node] = (Vec2){0, 0};
    if (truss_solve(truss, linkage->iterations) && cannot_reach(linkage))
        stop_undone_motion(solver, linkage);

    for (uint32_t node = 0; node < truss->node_count; node++) {
        Displacement *displacement = &solver->displacements[linkage->solver_indices[node]];
        displacement->dx += (float)(truss->velocities[node].x * truss->h);
        displacement->dy += (float)(truss->velocities[node].y * truss->h);
    }
    for (uint32_t i = 0; i < linkage->link_count; i++) linkage->links[i]->acted = true;
}

void linkages_relax(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        correct_positions(solver, &solver->linkages.items[i]);
}

// Like one on a stiff spring, a body that tension would pull back within a step does not bounce.
static void jam_taut_bodies(const Solver *solver, const Linkage *linkage) {
    const Truss *truss = &linkage->truss;
    double substeps2 = (double)solver->substeps * solver->substeps;
    for (uint32_t i = 0; i < linkage->link_count; i++) {
        double across = fabs(linkage->tensions[i]) * truss->h / truss->bars[i].size;
        uint32_t ends[] = {truss->ends[i].a, truss->ends[i].b};
        for (int side = 0; side < 2; side++) {
            uint32_t node = ends[side];
            if (node == truss->node_count || across * substeps2 < truss->masses[node]) continue;
            solver->step->world->bodies[solver->dynamic[linkage->solver_indices[node]]].flags |=
                BODY_JAMMED;
        }
    }
}

void linkages_finish(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        jam_taut_bodies(solver, &solver->linkages.items[i]);
}

// Passes on what a rebound has added since the last solve. The bodies have made their last move, so
// it is the bars' lengths as they are now that hold.
static void pass_on_rebounds(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->free[node] = truss->velocities[node] = linkage->last_velocities[node];
    if (!take_changes(solver, linkage)) return;

    for (uint32_t i = 0; i < linkage->link_count; i++) {
        linkage->tensions[i] = 0;
        hold_link(linkage, i);
    }
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        truss->bars[i].tension = 0;
        truss->bars[i].length = NEVER;
    }

    linkage->stored = 0;
    solve(solver, linkage);
}

void linkages_bounce(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        pass_on_rebounds(solver, &solver->linkages.items[i]);
}
