// What the phases of a step share. docs/physics.md tells how they fit together.
//
// Until the step's last phase, Body.position and Body.velocity are the start of a parabola that
// holds for the rest of the step. An impact replaces it with another, traced back to the start.
#pragma once

#include "physics/broadphase/grid.h"
#include "physics/world/rules.h"
#include "physics/world/workspace.h"

typedef struct PairContact PairContact;

// Kept for a body that does not simply fall with the world's gravity throughout the step.
typedef struct Track {
    _Alignas(64) Vec2 acceleration;
    Vec2 drift;       // the part of its path's velocity that only avoids overlap, and is not kept
    double time;      // of its last impact
    uint32_t impacts; // so far; an event that was predicted before the last is stale
    union {
        struct {
            float shift[2];     // how far impacts have moved the start of its path
            float strain, loss; // see bounce.h
        };
        Quad sums;
    };
} Track;

// A pair to be moved apart once the step has moved everything, with velocities left alone.
typedef struct Overlap {
    uint32_t a, b; // `b` is `a` for a body that has only walls to get out of
    bool pushes;   // all at once, or else gradually
} Overlap;

typedef struct Step {
    World *world;
    Workspace *workspace;
    Scratch *scratch;
    Failure *failure;
    double start, dt; // a long step is taken in parts, and `start` is where this one begins
    bool last;        // of the parts
    double gravity;   // its strength
    double clock, inverse_dt;
    bool all_calm;                // every solid body is known to have BODY_CALM
    bool walls_move, walls_sense; // whether any does
    double wall_travel;           // the furthest that any point of a wall moves

    Box clear; // no wall reaches into it during the step

    Track *tracks; // by index; valid with BODY_TRACKED. Before the first is that of free fall
    Grid grid;
    ARRAY(Overlap) overlaps;
    const PairContact *contacts; // the solver's; their bodies sleep together
    size_t contact_count;
} Step;

// A body's own or else that of free fall, without a branch.
static inline const Track *track_of(const Track *tracks, size_t index, uint32_t flags) {
    return &tracks[(ptrdiff_t)index | ((ptrdiff_t)(flags / BODY_TRACKED & 1) - 1)];
}

static inline Vec2 step_acceleration(const Step *step, uint32_t index) {
    uint32_t flags = step->world->bodies[index].flags;
    if (flags & (BODY_FIXED | BODY_ASLEEP)) return (Vec2){0, 0};
    return track_of(step->tracks, index, flags)->acceleration;
}

static inline Path step_path(const Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    return (Path){body->position, body->velocity, step_acceleration(step, index)};
}

// Makes the Track if there is none.
static inline Track *step_track(const Step *step, uint32_t index) {
    Body *body = &step->world->bodies[index];
    if (!(body->flags & BODY_TRACKED)) {
        step->tracks[index] = (Track){step_acceleration(step, index)};
        body->flags |= BODY_TRACKED;
    }
    return &step->tracks[index];
}

// With any of these, a body may do more than bounce when its path meets another.
enum {
    BODY_UNFREE_FLAGS = BODY_FIXED | BODY_ASLEEP | BODY_NEAR | BODY_DRIVEN | BODY_SENSOR |
                        BODY_PUSHES | BODY_HAS_EXTRA | BODY_JOINTED
};

static inline double step_inverse_mass(const World *world, uint32_t index) {
    return world->bodies[index].flags & BODY_FIXED ? 0 : 1 / world_detail(world, index)->mass;
}

// Notes a touch that does not bounce, if it is reported and is not open already.
void step_add_contact_event(Step *step, ContactEvent meeting);

static inline bool step_has_too_many_contact_events(const Step *step) {
    return step->workspace->contact_events.count >
           1000 * 1000 + 4 * (size_t)step->world->details.count;
}
// Sets the failure for a step that would take too long or report too much, and returns false.
bool step_refuse_crowd(Step *step);
bool step_refuse_memory(Step *step);
void step_make_tracks(Step *step);
// Counts the time since the last call towards a phase.
void step_time_phase(Step *step, PhysicsPhase phase);

// The phases, in order. Those that return false have set the failure.

// forces.c: gives tracks to the bodies that feel more than gravity, and takes half of the damping.
void forces_apply(Step *step);
// sleep.c: wakes what rests on, hangs from or lies in the way of something that has changed.
void sleep_wake_disturbed(Step *step);
// contacts.c: solves resting contacts and joints.
bool contacts_solve(Step *step);
// sweep.c: follows the paths from impact to impact.
bool sweep_run(Step *step);
// advance.c: moves the bodies to the ends of their paths. True if any has been still for long.
bool advance_bodies(Step *step);
// separate.c: works through Step.overlaps.
void separate_overlaps(Step *step);
// sleep.c: puts to sleep each group in which all have been still for long.
void sleep_settle(Step *step);

#define SLEEP_DELAY 0.5F // seconds
