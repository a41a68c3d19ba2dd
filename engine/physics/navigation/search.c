#include "physics/navigation/search.h"

#include <stdlib.h>

_Static_assert(2 * DIAGONAL_COST < SEARCH_BUCKETS, "a step raises a priority by twice its cost");

// The octile distance, which no way is shorter than.
static inline int estimate(const Lattice *lattice, int cell, int wanted) {
    if (wanted == NO_CELL) return 0;

    int across = abs(cell % lattice->columns - wanted % lattice->columns);
    int down = abs(cell / lattice->columns - wanted / lattice->columns);
    int diagonals = across < down ? across : down;
    return STRAIGHT_COST * (across + down) + (DIAGONAL_COST - 2 * STRAIGHT_COST) * diagonals;
}

static inline int step_cost(int way) {
    return way & 1 ? DIAGONAL_COST : STRAIGHT_COST;
}

// A bit for each neighbour that is reached more cheaply through this cell. Most are not, in no
// pattern, so all are compared without a branch. Where there is no link the cell stands in.
static inline unsigned find_shortcuts(Lattice *lattice, const int *costs, int cell) {
    unsigned links = lattice_links(lattice, cell);
    unsigned shortcuts = 0;
#pragma GCC unroll 8
    for (int way = 0; way < LATTICE_WAYS; way++) {
        int next = cell + lattice->offsets[way] * (int)(links >> way & 1);
        shortcuts |= (unsigned)((unsigned)(costs[cell] + step_cost(way)) < (unsigned)costs[next])
                     << way;
    }
    return shortcuts;
}

void route_search_run(Lattice *lattice, SearchQueue *queue, SearchTree *tree, int root,
                      int wanted) {
    size_t count = (size_t)lattice_count(lattice);
    ARRAY_RESERVE(tree->costs, count);
    ARRAY_RESERVE(tree->ways, count);
    int *costs = memset(tree->costs.items, UNREACHED, count * sizeof *costs);
    for (int i = 0; i < SEARCH_BUCKETS; i++) queue->buckets[i].count = 0;

    int priority = estimate(lattice, root, wanted);
    costs[root] = 0;
    *ARRAY_PUSH(queue->buckets[priority % SEARCH_BUCKETS]) = root;
    for (int waiting = 1; waiting > 0; waiting--) {
        while (queue->buckets[priority % SEARCH_BUCKETS].count == 0) priority++;
        int bucket = priority % SEARCH_BUCKETS;
        int cell = queue->buckets[bucket].items[--queue->buckets[bucket].count];
        if (cell == wanted) return;

        // A cell that was reached again by a shorter way is in the queue twice.
        if (costs[cell] + estimate(lattice, cell, wanted) != priority) continue;

        for (unsigned ways = find_shortcuts(lattice, costs, cell); ways; ways &= ways - 1) {
            int way = __builtin_ctz(ways);
            int next = cell + lattice->offsets[way];
            int cost = costs[cell] + step_cost(way);
            costs[next] = cost;
            tree->ways.items[next] = (uint8_t)(way ^ 4);
            int later = (cost + estimate(lattice, next, wanted)) % SEARCH_BUCKETS;
            *ARRAY_PUSH(queue->buckets[later]) = next;
            waiting++;
        }
    }
}

void search_free_queue(SearchQueue *queue) {
    for (int i = 0; i < SEARCH_BUCKETS; i++) free(queue->buckets[i].items);
}

void search_free_tree(SearchTree *tree) {
    free(tree->costs.items);
    free(tree->ways.items);
}
