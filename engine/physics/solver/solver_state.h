// What the files of the solver share for one step. All of it lives in the step's scratch.
//
// Throughout the solver an impulse is divided by the constraint's effective mass, so it is a change
// of relative velocity. A share is the part of that change which goes to one side.
#pragma once

#include "physics/solver/kernels.h"

typedef struct WallContact WallContact;
typedef struct DistanceConstraint DistanceConstraint;

// The contacts between bodies, sorted by graph colouring into batches for the kernels. No two
// contacts of a colour share a solver body.
typedef struct ContactGraph {
    BatchSlots slots;
    ContactBatch *batches;
    uint32_t *colour_starts; // each colour's first batch, and then the end of the last
    uint32_t colour_count;
} ContactGraph;

typedef struct Solver {
    Step *step;
    float h; // the length of a substep
    int substeps;
    int substep; // the one being taken, from 0

    // The solver bodies. The dynamic ones, which have BODY_SOLVED, come first. The rest stand in
    // for what is fixed, one for each use, so that no two threads write to one.
    SolverBody *bodies;
    Displacement *displacements;
    SolverMaterial *materials;
    uint32_t body_count, dynamic_count;
    uint32_t *dynamic;      // the body index of each dynamic solver body
    uint32_t *solver_index; // by body index; `dynamic_count` for a body that is not dynamic

    // pair_contacts.c
    ARRAY(PairContact) pairs; // sorted, with room for one more
    ContactGraph graph;
    ContactSystem system;

    // wall_contacts.c
    ARRAY(WallContact) walls; // sorted by body

    // distance_joints.c
    DistanceConstraint *distances; // the springs, then the rods and ropes chain by chain
    uint32_t distance_count, spring_count;
} Solver;

// Adds a solver body that no impulse moves, and returns its index. substeps.c reserves the room.
static inline uint32_t solver_add_fixed_body(Solver *solver, Vec2 velocity, double rim) {
    solver->bodies[solver->body_count] =
        (SolverBody){.vx = (float)velocity.x, .vy = (float)velocity.y, .rim = (float)rim};
    return solver->body_count++;
}
