// A sparse Cholesky factorisation, for a symmetric positive definite matrix of 2 x 2 blocks with
// the pattern of a graph: a block on the diagonal for each node, and one off it for each edge.
//
//     if (!cholesky_analyse(&matrix, scratch, nodes, edges, edge_count, most_work)) ...
//     cholesky_clear(&matrix, masses);
//     cholesky_add_spring(&matrix, edge, normal, along, across); // for each edge
//     cholesky_factor(&matrix, masses);
//     cholesky_solve(&matrix, vector);
#pragma once

#include "physics/core/geometry.h"
#include "physics/core/scratch.h"

typedef struct Block {
    double xx, xy, yx, yy;
} Block;

// An end that equals the number of nodes is the ground, which has no unknowns.
typedef struct GraphEdge {
    uint32_t a, b;
} GraphEdge;

typedef struct Cholesky {
    uint32_t size; // in nodes
    size_t work;   // the products of blocks that one factorisation takes
    const GraphEdge *edges;
    uint32_t *order;       // the node that each column eliminates
    uint32_t *starts;      // each column's first entry, and then the end of the last
    uint32_t *entry_nodes; // the row of each entry
    uint32_t *targets;     // the entry that each pair of a column's entries changes
    uint32_t *edge_entries;
    Block *diagonal, *entries;
} Cholesky;

// Orders the nodes by minimum degree, and finds the fill. It gives up, and returns false, as soon
// as the work exceeds `most_work`. The matrix keeps `edges`.
bool cholesky_analyse(Cholesky *matrix, Scratch *scratch, uint32_t size, const GraphEdge *edges,
                      uint32_t edge_count, size_t most_work);

// Makes it diagonal, with a positive mass for each node.
void cholesky_clear(Cholesky *matrix, const double *masses);
// Adds a stiffness between an edge's ends: `along` in the direction `normal`, and `across` it.
void cholesky_add_spring(Cholesky *matrix, uint32_t edge, Vec2 normal, double along, double across);
// No pivot can be less than its node's mass, so rounding is not allowed to make it so.
void cholesky_factor(Cholesky *matrix, const double *masses);
// Replaces the right-hand side, by node, with the solution.
void cholesky_solve(const Cholesky *matrix, Vec2 *vector);
