// The solver's phase of a step: gathers the constraints, solves them, and keeps the results.
#include "physics/solver/solver.h"

#include "physics/audit/audit.h"
#include "physics/broadphase/grid.h"
#include "physics/solver/contact_events.h"
#include "physics/solver/narrow_phase.h"
#include "physics/solver/rigid/first_loads.h"
#include "physics/solver/rigid/rigid_contacts.h"
#include "physics/solver/rigid/rocking.h"
#include "physics/solver/substeps.h"
#include "physics/solver/wall_contacts.h"
#include "physics/solver/warm_start.h"
#include "physics/step/floors.h"

// A cheap test that is false only if wall_contacts_gather would find nothing. `extra_travel` is
// what gravity and moving walls may add to the distance that a body closes.
static inline bool may_be_near_wall(const Body *body, const ClearRoom *clear, double dt,
                                    double extra_travel) {
    double travel = vec2_taxicab(body->velocity) * dt + extra_travel;
    if (body->flags & BODY_TRACKED) travel = NEVER;

    double lookahead = lesser(travel, WALL_LOOKAHEAD * body->radius);
    double reach = (1.01 + NEIGHBOUR_MARGIN) * body->radius + lookahead;
    return !clear_room_contains(clear, box_around(body->position, reach));
}

// Numbers the dynamic bodies, and gathers their contacts with walls while they are in the cache.
static void list_dynamic_bodies(Solver *solver) {
    enum { PREFETCH_AHEAD = 4 };
    Step *step = solver->step;
    Body *bodies = step->world->bodies;
    uint32_t limit = step->world->details.limit;
    uint32_t *dynamic = solver->dynamic = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    uint32_t *solver_index = solver->solver_index = SCRATCH_ARRAY(step->scratch, uint32_t, limit);

    const ClearRoom clear = step->clear;
    double dt = step->dt;
    double extra_travel = step->gravity * dt * dt + step->wall_travel;
    uint32_t count = 0;
    uint32_t calm_count = 0;
    uint32_t warm_start_cursor = 0;
    uint32_t manifold_cursor = 0;
    for (uint32_t index = 0; index < limit; index++) {
        Body *body = &bodies[index];
        if ((body->flags & (BODY_SOLVED | BODY_FIXED)) != BODY_SOLVED) {
            solver_index[index] = UINT32_MAX;
            body->flags &= ~(BODY_NEAR | BODY_JAMMED);
            continue;
        }
        solver_index[index] = count;
        dynamic[count++] = index;
        if ((body->flags & BODY_RIGID) && index + PREFETCH_AHEAD < limit)
            rigid_prefetch(step->world, index + PREFETCH_AHEAD);

        if (may_be_near_wall(body, &clear, dt, extra_travel) && !(body->flags & BODY_PUSHES)) {
            bool has_all = body->flags & BODY_RIGID
                               ? rigid_contacts_gather_walls(solver, index, &manifold_cursor)
                               : wall_contacts_gather(solver, index, &warm_start_cursor);
            if (!has_all) body->flags &= ~BODY_CALM;
        }
        body->flags &= ~BODY_NEAR;

        uint32_t kind = body->flags & (BODY_CALM | BODY_SOLID | BODY_SENSOR);
        calm_count += kind == (BODY_CALM | BODY_SOLID);
    }
    solver->dynamic_count = count;
    step->all_calm = calm_count == step->grid->count;

    // The index that stands for every other body is known only now.
    for (uint32_t index = 0; count < limit && index < limit; index++)
        if (solver_index[index] == UINT32_MAX) solver_index[index] = count;
}

// What rests on a wall that moves must not fall asleep.
static void keep_riders_awake(const Solver *solver) {
    if (!solver->step->walls_move) return;

    World *world = solver->step->world;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *contact = &solver->walls.items[i];
        if (wall_is_moving(world_wall(world, contact->face.wall)))
            world->bodies[contact->body].still_time = 0;
    }

    for (size_t i = 0; i < solver->wall_manifolds.contacts.count; i++) {
        const ManifoldContact *contact = &solver->wall_manifolds.contacts.items[i];
        if (wall_is_moving(world_wall(world, collider_wall_index(contact->other))))
            world->bodies[contact->body].still_time = 0;
    }
}

static void solve(Solver *solver) {
    const Vec2 *velocities = contact_events_save_velocities(solver->step);
    substeps_run(solver);
    contact_events_report(solver, velocities);
    keep_riders_awake(solver);

    Step *step = solver->step;
    step->contacts = solver->pairs.items;
    step->contact_count = solver->pairs.count;
    step->workspace->stats.contacts =
        (uint32_t)(solver->pairs.count + solver->walls.count +
                   solver->pair_manifolds.contacts.count + solver->wall_manifolds.contacts.count);
}

// A soft constraint is as stiff as the step's length allows, and has sagged to bear its load. If
// slow motion stiffened it, that sag would be a far greater force. A world with no rigid bodies
// still stiffens, as in release 1.0.
static double spring_dt(const Step *step) {
    return step->world->flags_in_use & BODY_RIGID ? step->unslowed_dt : step->dt;
}

bool solver_step(Step *step) {
    int substeps = step->world->settings.substeps;
    Solver solver = {.step = step,
                     .h = (float)(step->dt / substeps),
                     .spring_h = (float)(spring_dt(step) / substeps),
                     .substeps = substeps};

    if (step->world->flags_in_use & BODY_NEAR) {
        floors_find(step);
        if (!narrow_phase_run(&solver)) return false;
        list_dynamic_bodies(&solver);
        first_loads_estimate(&solver);
        rocking_damp(&solver);
        step_time_phase(step, PHASE_CONTACTS);
        solve(&solver);
    } else {
        audit_open(step, false); // a suspect may be between two hops
    }

    return warm_starts_store(&solver) || step_refuse_memory(step);
}
