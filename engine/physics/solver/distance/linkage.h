// A linkage is a connected set of rods and ropes that is solved as one truss, together with the
// contacts between its bodies and walls. It takes over from joint_chain.c where that would fail,
// and keeps its joints from then on.
#pragma once

#include "physics/solver/distance/distance_constraint.h"
#include "physics/truss/truss.h"

struct Linkage {
    Truss truss; // its bars are the links, and then the contacts
    int iterations;
    uint32_t link_count;
    DistanceConstraint **links;
    WallContact **contacts;
    uint32_t *solver_indices; // by node
    Vec2 *applied;            // by node: what the links have added to its velocity in a substep
    Vec2 *last_velocities;    // by node
    double stored;            // the elastic energy as the substep began
    double *tensions;         // by bar
};

// Makes a linkage of everything that is joined to a link with Joint.needs_linkage, unless it has
// been tried in this step. It may be called between any two passes over the joints.
void linkages_gather(Solver *solver);

// These are the stages of substeps.h.
void linkages_solve(Solver *solver);
void linkages_relax(Solver *solver);
void linkages_finish(Solver *solver);
void linkages_bounce(Solver *solver);

// Answers what contacts have done since linkages_solve, before the bodies move. A contact knows
// only the mass of the body that it pushes, and would stretch that body's links.
void linkages_solve_again(Solver *solver);
