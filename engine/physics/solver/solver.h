// The solver for what rests: contacts that do not bounce, and joints. It takes several substeps,
// each with one pass of soft, warm-started impulses and one that relaxes them (Catto's soft step).
//
// It works in single precision on changes within the step, so it is as exact far from the origin.
#pragma once

#include "physics/solver/kernels.h"
#include "physics/step/step.h"
#include "physics/world/piece.h"

static inline bool pair_was_pushed(const PairContact *pair) {
    return (pair->total > 0) | (pair->gap < 0);
}

// What the impulses of a substep have added to a node's velocity and rim speed.
typedef struct Applied {
    float x, y, rim;
} Applied;

typedef struct WallContact {
    uint32_t body, node;
    Face face;
    float nx, ny, gap;
    float wall_normal, wall_tangent; // the speeds of its surface
    float first_gap, friction, turn, push_speed;
    float normal, tangent, total;
    float speed; // of approach, at first
    Applied applied;
} WallContact;

typedef struct JointLink JointLink;

typedef struct Solver {
    Step *step;
    float h;
    int substeps;
    ARRAY(PairContact) pairs; // sorted, with room for one more
    ARRAY(WallContact) walls; // sorted by body
    JointLink *links;
    uint32_t link_count, spring_count; // the springs come first

    // The members, which have BODY_SOLVED, are the first nodes. The rest stand in for what is
    // fixed, one for each use, so that no two threads write to one.
    uint32_t *members, member_count;
    uint32_t *node_of; // by index
    SolverBody *nodes;
    Displacement *motions;
    Material *materials; // by node
    uint32_t node_count;
    ContactSystem system;
    BatchSlots slots;
    ContactBatch *batches;
    uint32_t *colour_starts, colour_count; // no two batches of a colour share a node
} Solver;

static inline Material solver_material(const Body *body, const BodyDetail *detail) {
    return (Material){body->flags & BODY_FIXED ? 0 : (float)(1 / detail->mass),
                      sqrtf((float)detail->friction), (float)(PUSH_RATE * body->radius),
                      body->flags & BODY_UPRIGHT ? -1 : 1};
}

bool solver_step(Step *step);

// Given the contacts and the members, moves the members' paths. It leaves each pair's load for the
// next step in PairContact, and the loads of walls in WallContact.
void solver_run(Solver *solver);
uint32_t solver_fixed_node(Solver *solver, Vec2 velocity, double rim);

// colouring.c: gives each pair its nodes, and a lane of a batch.
void colouring_assign_slots(Solver *solver);

// solver_walls.c and solver_joints.c. `prepare` adds the first warm start to the nodes. `push` and
// `relax` are as in kernels.h, and `time` is that at the end of the substep.

// How many radii further than its margin a moving member looks for walls.
#define WALL_LOOKAHEAD 2
// Adds a member's contacts with walls. False if one is left to the sweep.
bool walls_gather(Solver *solver, uint32_t body, uint32_t *next_load);
void walls_prepare(Solver *solver);
void walls_push(Solver *solver);
void walls_relax(Solver *solver, double time);
void walls_warm(Solver *solver);
// What names the contact in a WarmStart.
uint32_t walls_warm_start_key(const WallContact *contact);

void joints_prepare(Solver *solver);
void joints_push(Solver *solver);
void joints_relax(Solver *solver);
void joints_warm(Solver *solver);
void joints_finish(Solver *solver);
