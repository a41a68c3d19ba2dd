// What the phases of a step share. physics/step.c runs them in order, and docs/physics.md tells how
// they fit together.
#pragma once

#include "physics/step/track.h"
#include "physics/world/clear_room.h"
#include "physics/world/rigid.h"
#include "physics/world/rules.h"
#include "physics/world/workspace.h"

typedef struct Audit Audit;
typedef struct ContactSide ContactSide;
typedef struct Grid Grid;
typedef struct PairContact PairContact;

typedef struct Floor Floor;

// A pair to be moved apart once the step has moved everything, with velocities left alone.
typedef struct Overlap {
    uint32_t a, b; // `b` is `a` for a body that has only walls to get out of
    bool pushes;   // all at once, or else gradually
} Overlap;

typedef struct PairList {
    const Pair *items;
    size_t count;
} PairList;

typedef struct Step {
    World *world;
    Workspace *workspace;
    Scratch *scratch;
    Failure *failure;
    double start, dt; // a long step is taken in parts, and `start` is where this one begins
    bool last;        // whether this is the last part
    double gravity;   // its strength
    double clock;     // when the last phase ended
    double inverse_dt;
    double unslowed_dt; // what `dt` would be without slow motion

    bool walls_move, walls_sense, walls_changed; // whether any does, or has since the last step
    double wall_travel;                          // the furthest that any point of a wall moves

    Track *tracks; // by body index; see track.h

    // From the broad phase.
    Grid *grid;
    ClearRoom clear;

    // From the solver.
    bool all_calm;        // every solid body is known to have BODY_CALM
    ContactSide **sides;  // by body index; see solver/rigid/contact_side.h
    const Floor **floors; // by body index, or NULL; see floors.h
    ARRAY(Overlap) overlaps;
    const PairContact *contacts; // these and the joints make the islands
    size_t contact_count;
    PairList neighbours[2]; // all that the narrow phase looked at: of discs, and with a rigid body
    Audit *audit;           // or NULL; see audit/audit.h

    // From the sweep.
    bool some_halted;

    // From opening overlaps. By body index, whether it was moved out of a rigid body; or NULL.
    bool *was_prised;
} Step;

// With any of these, a body may do more than bounce when its path meets another.
enum {
    BODY_UNFREE_FLAGS = BODY_FIXED | BODY_ASLEEP | BODY_NEAR | BODY_DRIVEN | BODY_SENSOR |
                        BODY_PUSHES | BODY_HAS_EXTRA | BODY_JOINTED
};

// Makes room for a Track for each body, and writes that of free fall.
void step_make_tracks(Step *step);

// Notes a touch that does not bounce, if it is reported and is not open already. Its times count
// from the start of this part of the step.
void step_add_contact_event(Step *step, ContactEvent event);

// The same for where a shape touches something without an impulse. The normal points at `body`.
void step_report_manifold(Step *step, uint32_t body, uint32_t other, const Manifold *manifold,
                          double time);

static inline bool step_has_too_many_contact_events(const Step *step) {
    size_t most = 1000 * 1000 + 4 * (size_t)step->world->details.count;
    return step->workspace->contact_events.count > most;
}

// These set the failure and return false. A crowd is a step that would take too long or report too
// much.
bool step_refuse_crowd(Step *step);
bool step_refuse_memory(Step *step);

// Counts the time since the last call towards a phase.
void step_time_phase(Step *step, PhysicsPhase phase);

static inline Vec2 step_acceleration(const Step *step, uint32_t index) {
    uint32_t flags = step->world->bodies[index].flags;
    if (flags & (BODY_FIXED | BODY_ASLEEP)) return (Vec2){0, 0};
    return track_of(step->tracks, index, flags)->acceleration;
}

static inline Path step_path(const Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    return (Path){.position = body->position,
                  .velocity = body->velocity,
                  .acceleration = step_acceleration(step, index)};
}

// As it lies at the start of the step, on its path.
static inline Solid step_solid(const Step *step, uint32_t index) {
    Solid solid = rigid_solid(step->world, index);
    solid.motion.path.acceleration = step_acceleration(step, index);
    return solid;
}

// The broad phase knows a shape by its circle, and a plank's holds many bodies that it is far from.
// True only if the smaller of a pair stays clear of the box of a shape over twice its size.
static inline bool step_clears_large_shape(const Step *step, Pair pair) {
    const Body *bodies = step->world->bodies;
    if (bodies[pair.a].radius < bodies[pair.b].radius) pair = (Pair){pair.b, pair.a};
    const Body *large = &bodies[pair.a];
    const Body *small = &bodies[pair.b];
    if (!(large->flags & BODY_SHAPED) || large->radius < 2 * small->radius) return false;

    Vec2 fall = vec2_sub(step_acceleration(step, pair.a), step_acceleration(step, pair.b));
    double speed = vec2_taxicab(vec2_sub(large->velocity, small->velocity)) +
                   vec2_taxicab(fall) * step->dt + fabs(large->spin) * large->radius;
    double reach = small->radius * (1 + NEIGHBOUR_MARGIN) + speed * step->dt;

    const BodyExtra *extra = world_detail(step->world, pair.a)->extra;
    Vec2 center = vec2_unrotate(vec2_sub(small->position, large->position), extra->rotation);
    return !box_overlaps(extra->shape->box, box_around(center, reach));
}

// Gives a rigid body back the spin that it keeps, once its path is done with.
static inline void step_drop_spin_drift(const Step *step, uint32_t index) {
    Body *body = &step->world->bodies[index];
    BodyExtra *extra = world_detail(step->world, index)->extra;
    body->spin = saturate(body->spin - extra->spin_drift, PHYSICS_MAX_SPIN);
    extra->spin_drift = 0;
}

// What its torque adds to a body's spin over the step.
static inline double step_spin_gain(const Step *step, uint32_t index) {
    const BodyDetail *detail = world_detail(step->world, index);
    if (detail->extra->torque == 0) return 0;
    double acceleration = detail->extra->torque / detail->mass * rigid_turning(step->world, index);
    return saturate(acceleration * step->dt, PHYSICS_MAX_SPIN);
}

// Makes the Track if there is none.
static inline Track *step_track(const Step *step, uint32_t index) {
    Body *body = &step->world->bodies[index];
    if (!(body->flags & BODY_TRACKED)) {
        step->tracks[index] = (Track){.acceleration = step_acceleration(step, index)};
        body->flags |= BODY_TRACKED;
    }
    return &step->tracks[index];
}

static inline double step_inverse_mass(const World *world, uint32_t index) {
    return world->bodies[index].flags & BODY_FIXED ? 0 : 1 / world_detail(world, index)->mass;
}

// Moves a body that has been advanced, so that drawing shows the move as part of the step.
static inline void step_place_body(Body *body, Vec2 position) {
    body->motion[0] += (float)(position.x - body->position.x);
    body->motion[1] += (float)(position.y - body->position.y);
    body->position = position;
}
