#include "physics/navigation/lattice.h"

#include "base/buffer.h"
#include "physics/navigation/clearance.h"

#include <stdlib.h>

// In cells: how far around a point lattice_entry looks at most.
enum { WIDEST_ENTRY = 8 };
// A wall that reaches less than this share of a cell into it only borders it.
#define BORDER 1e-3

void lattice_free(Lattice *lattice) {
    free(lattice->cells);
    free(lattice->nodes);
    *lattice = (Lattice){0};
}

void lattice_fit(Lattice *lattice, Box walls) {
    const NavigationDef *def = &lattice->def;
    double size = def->cell / 2;
    Vec2 first, span;
    do {
        size *= 2;
        Box room = box_grown(walls, def->radius + size);
        first = (Vec2){floor((room.low.x - def->origin.x) / size),
                       floor((room.low.y - def->origin.y) / size)};
        span = (Vec2){ceil((room.high.x - def->origin.x) / size) - first.x,
                      ceil((room.high.y - def->origin.y) / size) - first.y};
    } while (span.x * span.y > NAVIGATION_MAX_CELLS);

    Vec2 corner = vec2_add_scaled(def->origin, first, size);
    if (size == lattice->size && vec2_equal(corner, lattice->corner) &&
        span.x == lattice->columns && span.y == lattice->rows)
        return;

    lattice->corner = corner;
    lattice->size = size;
    lattice->columns = (int)span.x;
    lattice->rows = (int)span.y;
    for (int way = 0; way < LATTICE_WAYS; way++)
        lattice->offsets[way] = WAY_ROWS[way] * lattice->columns + WAY_COLUMNS[way];

    size_t count = (size_t)lattice_count(lattice);
    free(lattice->cells);
    lattice->cells = memory_zeroed(count * sizeof *lattice->cells);
    lattice->nodes = memory_resize(lattice->nodes, count * sizeof *lattice->nodes);
}

static int column_at(const Lattice *lattice, double x) {
    return (int)maths_clamp((x - lattice->corner.x) / lattice->size, 0, lattice->columns - 1);
}

static int row_at(const Lattice *lattice, double y) {
    return (int)maths_clamp((y - lattice->corner.y) / lattice->size, 0, lattice->rows - 1);
}

int lattice_cell_at(const Lattice *lattice, Vec2 point) {
    return row_at(lattice, point.y) * lattice->columns + column_at(lattice, point.x);
}

bool lattice_holds(const Lattice *lattice, Vec2 point) {
    Vec2 span = {lattice->columns * lattice->size, lattice->rows * lattice->size};
    return box_contains((Box){lattice->corner, vec2_add(lattice->corner, span)},
                        (Box){point, point});
}

void lattice_forget(Lattice *lattice, Box box) {
    // A wall moves the nodes within a radius and 1.5 cells of it, and so their neighbours' links.
    box = box_grown(box, lattice->def.radius + 3 * lattice->size);
    int first = column_at(lattice, box.low.x);
    size_t width = (size_t)(column_at(lattice, box.high.x) - first) + 1;
    for (int row = row_at(lattice, box.low.y); row <= row_at(lattice, box.high.y); row++)
        memset(&lattice->cells[row * lattice->columns + first], 0, width * sizeof *lattice->cells);
}

unsigned lattice_place(Lattice *lattice, int cell) {
    LatticeCell *state = &lattice->cells[cell];
    if (state->flags & CELL_PLACED) return state->flags;

    Vec2 center = lattice_center(lattice, cell);
    double half = lattice->size / 2;
    Vec2 *node = &lattice->nodes[cell];
    *node = center;

    double radius = lattice->def.radius;
    if (!clearance_is_cut(lattice->world,
                          box_around(center, radius + lattice->size * (1 + BORDER)))) {
        state->flags = CELL_PLACED | CELL_FREE | CELL_ROOMY;
        return state->flags;
    }

    // A node that only just touched a corner could not be linked round it.
    Box room = box_around(center, half * (1 + BORDER));
    state->flags = CELL_PLACED;
    if (clearance_find(lattice->world, node, radius, room)) state->flags |= CELL_FREE;
    if ((state->flags & CELL_FREE) && !vec2_equal(*node, center)) {
        *node = clearance_widen(lattice->world, *node, radius, half, room);
        state->flags |= CELL_NUDGED;
    }
    if (clearance_is_cut(lattice->world, box_around(center, half * (1 - BORDER))))
        state->flags |= CELL_CUT;
    return state->flags;
}

static bool is_linked(Lattice *lattice, int cell, int way) {
    int column = cell % lattice->columns + WAY_COLUMNS[way];
    int row = cell / lattice->columns + WAY_ROWS[way];
    if (column < 0 || column >= lattice->columns || row < 0 || row >= lattice->rows) return false;

    int other = cell + lattice->offsets[way];
    unsigned flags = lattice_place(lattice, other);
    if (flags & CELL_LINKED) return lattice->cells[other].links >> (way ^ 4) & 1;

    unsigned either = flags | lattice->cells[cell].flags;
    if ((either & (CELL_ROOMY | CELL_NUDGED)) == CELL_ROOMY) return true;

    // Always from the lower, so that it does not matter which was surveyed first.
    Vec2 from = lattice->nodes[cell < other ? cell : other];
    Vec2 to = lattice->nodes[cell < other ? other : cell];
    return (flags & CELL_FREE) && clearance_between(lattice->world, from, to, lattice->def.radius);
}

void lattice_link(Lattice *lattice, int cell) {
    unsigned links = 0;
    if (lattice_place(lattice, cell) & CELL_FREE)
        for (int way = 0; way < LATTICE_WAYS; way++)
            links |= (unsigned)is_linked(lattice, cell, way) << way;

    lattice->cells[cell].links = (uint8_t)links;
    lattice->cells[cell].flags |= CELL_LINKED;
}

// The nearest of those within `reach` along each axis.
static int find_entry(Lattice *lattice, Vec2 point, double radius, double reach) {
    int best = NO_CELL;
    double least = NEVER;
    Box box = box_around(point, reach);
    for (int row = row_at(lattice, box.low.y); row <= row_at(lattice, box.high.y); row++) {
        int last = row * lattice->columns + column_at(lattice, box.high.x);
        for (int cell = row * lattice->columns + column_at(lattice, box.low.x); cell <= last;
             cell++) {
            if (!lattice_links(lattice, cell)) continue;

            double distance = vec2_distance(point, lattice->nodes[cell]);
            if (distance >= least ||
                !clearance_between(lattice->world, point, lattice->nodes[cell], radius))
                continue;
            best = cell;
            least = distance;
        }
    }
    return best;
}

int lattice_entry(Lattice *lattice, Vec2 point, double radius) {
    double widest = lesser(lattice->def.radius + 2 * lattice->size, WIDEST_ENTRY * lattice->size);
    int cell = find_entry(lattice, point, radius, 0);
    if (cell == NO_CELL) cell = find_entry(lattice, point, radius, lattice->size);
    return cell != NO_CELL ? cell : find_entry(lattice, point, radius, widest);
}
