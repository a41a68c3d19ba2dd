// What the files of the solver share for one step. All of it lives in the step's scratch.
//
// Throughout the solver an impulse is divided by the constraint's effective mass, so it is a change
// of relative velocity. A share is the part of that change which goes to one side.
#pragma once

#include "physics/solver/kernels.h"

typedef struct WallContact WallContact;
typedef struct DistanceConstraint DistanceConstraint;
typedef struct Linkage Linkage;
typedef struct LinkageFinder LinkageFinder;

typedef struct JointRecord JointRecord;

// Each has room for one more record.
typedef struct ManifoldSet {
    ARRAY(ManifoldContact) contacts; // sorted as their warm starts are
    ARRAY(ManifoldMemo) memos;       // one for each, of pairs of bodies
    ConstraintGraph graph;
} ManifoldSet;

typedef struct JointSet {
    ARRAY(JointRecord) records;
    ConstraintGraph graph;
} JointSet;

typedef struct Solver {
    Step *step;
    float h;        // the length of a substep
    float spring_h; // the substep that soft constraints are as stiff as; at least `h`
    int substeps;
    int substep; // the one being taken, from 0

    // The solver bodies. The dynamic ones, which have BODY_SOLVED, come first. The rest stand in
    // for what is fixed, one for each use, so that no two threads write to one.
    SolverBody *bodies;
    Displacement *displacements;
    SolverPose *poses; // NULL if no body is rigid
    SolverMaterial *materials;
    uint32_t body_count, dynamic_count;
    uint32_t *dynamic;      // the body index of each dynamic solver body
    uint32_t *solver_index; // by body index; `dynamic_count` for a body that is not dynamic

    // pair_contacts.c
    ARRAY(PairContact) pairs; // sorted, with room for one more
    ConstraintGraph graph;

    // wall_contacts.c
    ARRAY(WallContact) walls; // sorted by body
    ARRAY(Pair) wedges;       // the places of two contacts of one body that face each other

    // distance_joints.c
    DistanceConstraint *distances; // the springs, then the rods and ropes chain by chain
    uint32_t distance_count, spring_count;

    // linkage.c
    ARRAY(Linkage) linkages;
    LinkageFinder *linkage_finder;

    // manifold_contacts.c
    ManifoldSet pair_manifolds, wall_manifolds;
    bool rolls;        // some manifold has rolling resistance
    int bounce_passes; // that the manifolds' rebounds need

    // rigid_joints.c
    JointSet pins, rails;
} Solver;

static inline const SolverKernels *solver_kernels_of(const Solver *solver) {
    return solver_kernels(solver->step->workspace->wide_lanes);
}

static inline void solver_run(const Solver *solver, const ConstraintGraph *graph,
                              ConstraintKernel *kernel) {
    if (graph->colour_count > 0) graph_run(graph, kernel, solver->step->workspace->jobs);
}

// Implicit Euler on a spring of w radians a substep and damping ratio z gives a soft constraint
// with a bias rate of w / (2z + w) / h, and a softness of 1 / (w (2z + w)) (Catto, "Soft
// Constraints", 2011).
static inline ConstraintSystem solver_system(const Solver *solver, void *records, float radians,
                                             float damping_ratio) {
    radians *= solver->h / solver->spring_h;
    float damping = 2 * damping_ratio + radians;
    return (ConstraintSystem){
        .bodies = solver->bodies,
        .displacements = solver->displacements,
        .poses = solver->poses,
        .materials = solver->materials,
        .records = records,
        .h = solver->h,
        .inverse_h = 1 / solver->h,
        .bias_rate = radians / damping / solver->h,
        .softness = 1 / (radians * damping),
    };
}

// Adds a solver body that no impulse moves, and returns its index. substeps.c reserves the room.
static inline uint32_t solver_add_fixed_body(Solver *solver, Vec2 velocity, double rim) {
    solver->bodies[solver->body_count] =
        (SolverBody){.vx = (float)velocity.x, .vy = (float)velocity.y, .rim = (float)rim};
    return solver->body_count++;
}

// The solver body of a body: its own if it is dynamic, or else a new stand-in.
static inline uint32_t solver_body_of(Solver *solver, uint32_t index) {
    if (solver->solver_index[index] < solver->dynamic_count) return solver->solver_index[index];
    const Body *body = &solver->step->world->bodies[index];
    return solver_add_fixed_body(solver, body->velocity, body->spin * body->radius);
}
