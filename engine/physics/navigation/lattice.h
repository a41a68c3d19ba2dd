// The navigation grid. Each cell has a node: its centre, or the nearest point in it at which the
// disc fits. Two neighbouring nodes are linked if the disc can go straight between them, so thin
// walls and narrow doors need not lie along the grid. Cells are surveyed when first needed.
#pragma once

#include "physics/core/geometry.h"
#include "physics/navigation.h"

enum { LATTICE_WAYS = 8, NO_CELL = -1 };

// The even ways are along the axes. Way n + 4 is the opposite of way n.
static const int WAY_COLUMNS[LATTICE_WAYS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int WAY_ROWS[LATTICE_WAYS] = {0, 1, 1, 1, 0, -1, -1, -1};

enum {
    CELL_PLACED = 1 << 0, // the next four, and its node, are known
    CELL_FREE = 1 << 1,   // it has a node
    CELL_NUDGED = 1 << 2, // which is off its centre
    CELL_CUT = 1 << 3,    // a wall reaches into it, so not every point of it sees the node
    CELL_ROOMY = 1 << 4,  // no wall is near the ways to its neighbours' centres
    CELL_LINKED = 1 << 5, // its links are known
};

typedef struct LatticeCell {
    uint8_t flags;
    uint8_t links; // a bit for each way
} LatticeCell;

typedef struct Lattice {
    NavigationDef def;
    const World *world;
    Vec2 corner;
    double size; // of a cell
    int columns, rows;
    int offsets[LATTICE_WAYS]; // from a cell's number to its neighbours'
    LatticeCell *cells;
    Vec2 *nodes;
} Lattice;

// Makes it cover `walls`, with room to go round them. If it lies as before, it keeps its survey.
void lattice_fit(Lattice *lattice, Box walls);
void lattice_free(Lattice *lattice);
// Call where a wall has come or gone.
void lattice_forget(Lattice *lattice, Box box);

static inline int lattice_count(const Lattice *lattice) {
    return lattice->columns * lattice->rows;
}
bool lattice_holds(const Lattice *lattice, Vec2 point);
// The nearest, for a point outside.
int lattice_cell_at(const Lattice *lattice, Vec2 point);

static inline Vec2 lattice_center(const Lattice *lattice, int cell) {
    int row = cell / lattice->columns;
    Vec2 place = {cell % lattice->columns + 0.5, row + 0.5};
    return vec2_add_scaled(lattice->corner, place, lattice->size);
}
// Of a free cell. Working out a centre is quicker than waiting for it to come from memory.
static inline Vec2 lattice_node(const Lattice *lattice, int cell) {
    return lattice->cells[cell].flags & CELL_NUDGED ? lattice->nodes[cell]
                                                    : lattice_center(lattice, cell);
}

// Returns the cell's flags.
unsigned lattice_place(Lattice *lattice, int cell);
void lattice_link(Lattice *lattice, int cell);
static inline unsigned lattice_links(Lattice *lattice, int cell) {
    if (!(lattice->cells[cell].flags & CELL_LINKED)) lattice_link(lattice, cell);
    return lattice->cells[cell].links;
}

// The cell with the nearest linked node that a disc of `radius` can reach straight, or NO_CELL.
int lattice_entry(Lattice *lattice, Vec2 point, double radius);
