// Contacts between a body and a wall. They are rigid, and solved last, so no weight presses a body
// through one. substeps.h describes the stages.
#pragma once

#include "physics/solver/solver_state.h"
#include "physics/world/piece.h"

// How many radii further than its margin a moving body looks for walls.
#define WALL_LOOKAHEAD 2

// Its tangent is its normal turned a quarter, (-ny, nx).
struct WallContact {
    uint32_t body, solver_index;
    Face face;                       // at the start of the step
    float nx, ny, gap;               // now; the normal points out of the wall
    float wall_normal, wall_tangent; // the speeds of the wall's surface
    float first_gap;
    float friction;
    float turn;       // the rim speed that a unit of tangential impulse gives: 2 for a disc, or 0
    float push_speed; // the fastest that an overlap may open

    // The impulses of a substep. Before `prepare` and after `finish`, they are accelerations.
    float normal, tangent;
    float total; // of `normal`, over the substeps
    float speed; // of approach, at the start of the step
    VelocityChange applied;
};

// Adds a dynamic body's contacts with walls, and returns false if one is left to the sweep. Call it
// in order of body index, with a `cursor` into the warm starts that begins at 0.
bool wall_contacts_gather(Solver *solver, uint32_t index, uint32_t *cursor);

void wall_contacts_prepare(Solver *solver);
void wall_contacts_warm_start(Solver *solver);
void wall_contacts_solve(Solver *solver);
void wall_contacts_relax(Solver *solver);
void wall_contacts_finish(Solver *solver);

// What a finished contact leaves for the next step.
WarmStart wall_contact_warm_start(const WallContact *contact);
