// The symbolic half of cholesky.h. It eliminates the node with the fewest neighbours, joins those
// neighbours to each other, and repeats (Tinney and Walker, 1967). A chain or a tree gains no edge.
#include "physics/truss/cholesky.h"

#include "physics/core/pool.h"

#include <assert.h>

// A member of a singly linked list of nodes.
typedef struct ListItem {
    uint32_t node, next;
} ListItem;

// A slot of the hash table of edges. A key of 0 is free.
typedef struct EdgeSlot {
    uint64_t key;
    uint32_t entry;
} EdgeSlot;

// Nothing is removed from its lists: a reader skips the items that are out of date.
typedef struct Elimination {
    Scratch *scratch;
    ARRAY(ListItem) items;
    uint32_t *neighbours; // a list for each node
    uint32_t *buckets;    // a list for each degree
    uint32_t *degrees;
    uint32_t *columns; // by node; NO_INDEX until it is eliminated
    uint32_t least_degree;

    EdgeSlot *slots;
    size_t slot_count, edge_count;
} Elimination;

static void prepend(Elimination *graph, uint32_t *list, uint32_t node) {
    *SCRATCH_PUSH(graph->scratch, graph->items) = (ListItem){.node = node, .next = *list};
    *list = (uint32_t)graph->items.count - 1;
}

static uint64_t edge_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

// The slot that has the key, or else the free one where it belongs.
static EdgeSlot *find_slot(const Elimination *graph, uint64_t key) {
    size_t mask = graph->slot_count - 1;
    size_t index = (size_t)(key * 0x9E3779B97F4A7C15U >> 36) & mask;
    while (graph->slots[index].key != 0 && graph->slots[index].key != key)
        index = (index + 1) & mask;
    return &graph->slots[index];
}

// Keeps the table at most half full.
static void reserve_slots(Elimination *graph, size_t edges) {
    const EdgeSlot *old = graph->slots;
    size_t old_count = graph->slot_count;
    if (2 * edges <= old_count) return;

    graph->slot_count = 8;
    while (graph->slot_count < 3 * edges) graph->slot_count *= 2;
    graph->slots = SCRATCH_ZEROED(graph->scratch, EdgeSlot, graph->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key != 0) *find_slot(graph, old[i].key) = old[i];
}

static void join(Elimination *graph, uint32_t a, uint32_t b) {
    EdgeSlot *slot = find_slot(graph, edge_key(a, b));
    if (slot->key != 0) return;
    slot->key = edge_key(a, b);
    reserve_slots(graph, ++graph->edge_count + 1);

    prepend(graph, &graph->neighbours[a], b);
    prepend(graph, &graph->neighbours[b], a);
    graph->degrees[a]++;
    graph->degrees[b]++;
}

static void file_by_degree(Elimination *graph, uint32_t node) {
    uint32_t degree = graph->degrees[node];
    prepend(graph, &graph->buckets[degree], node);
    if (degree < graph->least_degree) graph->least_degree = degree;
}

static uint32_t take_least_degree(Elimination *graph) {
    assert(graph->items.items);
    for (;;) {
        while (graph->buckets[graph->least_degree] == NO_INDEX) graph->least_degree++;
        ListItem item = graph->items.items[graph->buckets[graph->least_degree]];
        graph->buckets[graph->least_degree] = item.next;

        bool is_left = graph->columns[item.node] == NO_INDEX;
        if (is_left && graph->degrees[item.node] == graph->least_degree) return item.node;
    }
}

static uint32_t *unset_indices(Scratch *scratch, uint32_t count) {
    uint32_t *indices = SCRATCH_ARRAY(scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) indices[i] = NO_INDEX;
    return indices;
}

// Fills in the order, and each column's rows. False if that is too much work.
static bool eliminate_all(Elimination *graph, Cholesky *matrix, size_t most_work) {
    ARRAY(uint32_t) rows = {0};
    SCRATCH_RESERVE(graph->scratch, rows, graph->edge_count + 1);
    for (uint32_t node = 0; node < matrix->size; node++) file_by_degree(graph, node);

    for (uint32_t column = 0; column < matrix->size; column++) {
        uint32_t node = matrix->order[column] = take_least_degree(graph);
        size_t degree = graph->degrees[node];
        graph->columns[node] = column;
        matrix->work += (degree + 1) * (degree + 2) / 2;
        if (matrix->work > most_work) return false;

        size_t first = matrix->starts[column] = (uint32_t)rows.count;
        for (uint32_t i = graph->neighbours[node]; i != NO_INDEX; i = graph->items.items[i].next) {
            uint32_t other = graph->items.items[i].node;
            if (graph->columns[other] != NO_INDEX) continue;
            for (size_t j = first; j < rows.count; j++) join(graph, other, rows.items[j]);
            *SCRATCH_PUSH(graph->scratch, rows) = other;
            graph->degrees[other]--;
        }
        for (size_t j = first; j < rows.count; j++) file_by_degree(graph, rows.items[j]);
    }

    matrix->starts[matrix->size] = (uint32_t)rows.count;
    matrix->entry_nodes = rows.items;
    return true;
}

// Sorts each column's rows into the order of elimination, and notes the entry of each edge.
static void number_entries(const Elimination *graph, Cholesky *matrix) {
    uint32_t *rows = matrix->entry_nodes;
    for (uint32_t column = 0; column < matrix->size; column++) {
        uint32_t first = matrix->starts[column];
        uint32_t end = matrix->starts[column + 1];
        for (uint32_t i = first + 1; i < end; i++) {
            uint32_t row = rows[i];
            uint32_t j = i;
            for (; j > first && graph->columns[rows[j - 1]] > graph->columns[row]; j--)
                rows[j] = rows[j - 1];
            rows[j] = row;
        }

        for (uint32_t i = first; i < end; i++)
            find_slot(graph, edge_key(matrix->order[column], rows[i]))->entry = i;
    }
}

// In the order in which cholesky_factor reads them.
static void list_targets(const Elimination *graph, Cholesky *matrix) {
    const uint32_t *rows = matrix->entry_nodes;
    uint32_t *target = matrix->targets = SCRATCH_ARRAY(graph->scratch, uint32_t, matrix->work);
    for (uint32_t column = 0; column < matrix->size; column++) {
        uint32_t first = matrix->starts[column];
        for (uint32_t i = first; i < matrix->starts[column + 1]; i++)
            for (uint32_t j = first; j < i; j++)
                *target++ = find_slot(graph, edge_key(rows[i], rows[j]))->entry;
    }
}

bool cholesky_analyse(Cholesky *matrix, Scratch *scratch, uint32_t size, const GraphEdge *edges,
                      uint32_t edge_count, size_t most_work) {
    *matrix = (Cholesky){
        .size = size,
        .edges = edges,
        .order = SCRATCH_ARRAY(scratch, uint32_t, size),
        .starts = SCRATCH_ARRAY(scratch, uint32_t, size + 1),
        .edge_entries = SCRATCH_ARRAY(scratch, uint32_t, edge_count),
        .diagonal = SCRATCH_ARRAY(scratch, Block, size + 1),
    };
    Elimination graph = {
        .scratch = scratch,
        .neighbours = unset_indices(scratch, size),
        .buckets = unset_indices(scratch, size),
        .degrees = SCRATCH_ZEROED(scratch, uint32_t, size),
        .columns = unset_indices(scratch, size),
    };
    SCRATCH_RESERVE(scratch, graph.items, 4 * (size_t)edge_count + size);
    reserve_slots(&graph, edge_count + 1);
    for (const GraphEdge *edge = edges; edge < edges + edge_count; edge++)
        if (edge->a < size && edge->b < size) join(&graph, edge->a, edge->b);

    if (!eliminate_all(&graph, matrix, most_work)) return false;
    number_entries(&graph, matrix);
    list_targets(&graph, matrix);

    uint32_t entry_count = matrix->starts[size];
    matrix->entries = SCRATCH_ARRAY(scratch, Block, entry_count + 1);
    for (uint32_t i = 0; i < edge_count; i++) {
        bool is_grounded = edges[i].a == size || edges[i].b == size;
        matrix->edge_entries[i] =
            is_grounded ? entry_count : find_slot(&graph, edge_key(edges[i].a, edges[i].b))->entry;
    }
    return true;
}
