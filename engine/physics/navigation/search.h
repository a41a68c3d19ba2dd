// Shortest ways through a lattice: Dijkstra's algorithm, or A* where only one is wanted. Costs are
// small integers, so the queue is a ring of buckets (Dial, 1969).
#pragma once

#include "base/buffer.h"
#include "physics/navigation/lattice.h"

// 17 / 12 is the square root of 2, within 0.2%.
enum { STRAIGHT_COST = 12, DIAGONAL_COST = 17, SEARCH_BUCKETS = 64, UNREACHED = -1 };

// Zero is an empty one.
typedef struct SearchQueue {
    ARRAY(int) buckets[SEARCH_BUCKETS];
} SearchQueue;

typedef struct SearchTree {
    ARRAY(int) costs;    // by cell: from the root, or UNREACHED
    ARRAY(uint8_t) ways; // by cell: towards the root
} SearchTree;

// Grows a tree from `root` until it reaches `wanted`, or with NO_CELL, every cell that it can.
void route_search_run(Lattice *lattice, SearchQueue *queue, SearchTree *tree, int root, int wanted);

static inline int route_search_parent(const Lattice *lattice, const SearchTree *tree, int cell) {
    return cell + lattice->offsets[tree->ways.items[cell]];
}

void search_free_queue(SearchQueue *queue);
void search_free_tree(SearchTree *tree);
