// The implicit solver for point masses that bars hold together. It knows nothing of the world.
//
// A bar is a very stiff spring, and a solve is a step of implicit Euler: it finds the velocities v
// for which M (v - free) is the impulse of the bars at x + h v. The unknowns are the velocities and
// not the impulses, so redundant bars do no harm. Newton's method finds them, with the tension kept
// as a variable of its own. The tension gives each bar a geometric stiffness across it, which is
// what keeps a light chain under a heavy load from zigzagging (Tournier, Nesme, Gilles and Faure,
// "Stable Constrained Dynamics", 2015).
#pragma once

#include "physics/truss/cholesky.h"

// A bar is taut when its tension alone would swing it by the root of this many radians a substep.
#define TRUSS_TAUT 0.002

typedef enum BarType {
    BAR_ROD,
    BAR_ROPE, // only pulls
    BAR_PIN,  // brings its offset to zero, in both directions
    BAR_STOP, // a rope with a fixed `normal` and no swing, which is what a wall is
} BarType;

typedef struct Bar {
    BarType type;
    bool is_active;       // a rope or a stop is taken as tight
    Vec2 offset;          // of `a` from `b`, before the move
    Vec2 ground_velocity; // what an end on the ground adds to the velocity of `a` relative to `b`
    double length;        // at which it has no tension
    double size;          // its errors are judged against this length
    double mass;          // the reduced mass of its ends
    double stiffness;     // its impulse for each unit of stretch / h
    double tension;       // as an impulse: a guess before a solve, and then the result

    // After the move.
    Vec2 normal;
    double distance;
    double swing; // the relative speed across it
} Bar;

typedef struct Truss {
    uint32_t node_count, bar_count; // the node at `node_count` is the ground
    double h;
    double *masses;
    Vec2 *free;       // the velocities if there were no bars
    Vec2 *velocities; // a guess before a solve, and then the result
    Vec2 *steps;
    Bar *bars;
    GraphEdge *ends; // of each bar
    Cholesky matrix;
} Truss;

// Makes the arrays, zeroed. The caller fills them in, and analyses the matrix.
Truss truss_make(Scratch *scratch, uint32_t node_count, uint32_t bar_count, double h);
// Given the masses and the ends, sets each bar's mass and stiffness.
void truss_set_stiffness(Truss *truss, double stiffness);

// The work (see Cholesky) that a factorisation may take. It allows any chain or tree.
static inline size_t truss_most_work(uint32_t bar_count) {
    return 40000 + 128 * (size_t)bar_count;
}

// Takes up to `iterations` of Newton's method. False if they were not enough.
bool truss_solve(Truss *truss, int iterations);

// Bars do no work, so this takes back any kinetic energy that a solve has added beyond what moving
// ground and stretched bars gave. `stored` is the energy that the bars held before it.
void truss_limit_energy(Truss *truss, double stored);
