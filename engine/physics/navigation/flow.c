// A flow field: the shortest way to one goal from every cell. In the open it points at the furthest
// cell of that way that is in plain sight, so a crowd does not march in eight directions.
#include "physics/navigation/clearance.h"
#include "physics/navigation/navigator.h"

#include <stdlib.h>

enum { ALL_WAYS = (1 << LATTICE_WAYS) - 1 };
// In cells: how far ahead the way is looked along.
enum { FURTHEST_AIM = 24 };

static bool is_field_of(const FlowField *field, const Lattice *lattice, Vec2 goal) {
    return vec2_equal(field->goal, goal) && navigation_same_def(&field->def, &lattice->def);
}

// The one that matches, or else the one that was used longest ago. The last is tried first.
static int choose_field(const Navigator *navigator, const Lattice *lattice, Vec2 goal) {
    int oldest = navigator->last_flow;
    for (int age = 0; age < NAVIGATION_CACHED_FLOWS; age++) {
        int i = (navigator->last_flow + NAVIGATION_CACHED_FLOWS - age) % NAVIGATION_CACHED_FLOWS;
        if (is_field_of(&navigator->flows[i], lattice, goal)) return i;
        if (navigator->flows[i].last_use < navigator->flows[oldest].last_use) oldest = i;
    }
    return oldest;
}

static FlowField *find_field(Navigator *navigator, Lattice *lattice, Vec2 goal) {
    navigator->last_flow = choose_field(navigator, lattice, goal);
    FlowField *field = &navigator->flows[navigator->last_flow];
    field->last_use = navigator->uses;
    if (field->version == navigator->version && is_field_of(field, lattice, goal)) return field;

    field->def = lattice->def;
    field->goal = goal;
    field->version = navigator->version;
    field->root = lattice_entry(lattice, goal, 0);
    if (field->root == NO_CELL) return field;

    size_t count = (size_t)lattice_count(lattice);
    route_search_run(lattice, &navigator->queue, &field->tree, field->root, NO_CELL);
    ARRAY_RESERVE(field->aims, count);
    memset(field->aims.items, NO_CELL, count * sizeof *field->aims.items);
    return field;
}

static bool is_open(const Lattice *lattice, int cell) {
    LatticeCell state = lattice->cells[cell];
    return state.links == ALL_WAYS && !(state.flags & (CELL_NUDGED | CELL_CUT));
}

// Whether the cells on Bresenham's line from an open cell to another are open, leaving out the
// last.
static bool is_in_sight(const Lattice *lattice, int cell, int target) {
    int across = target % lattice->columns - cell % lattice->columns;
    int down = target / lattice->columns - cell / lattice->columns;
    int error = abs(across) - abs(down);
    while (cell != target && is_open(lattice, cell)) {
        int twice = 2 * error;
        if (twice > -abs(down)) {
            error -= abs(down);
            cell += across > 0 ? 1 : -1;
        }
        if (twice < abs(across)) {
            error += abs(across);
            cell += down > 0 ? lattice->columns : -lattice->columns;
        }
    }
    return cell == target;
}

static int find_aim(const Lattice *lattice, const FlowField *field, int cell) {
    int aim = route_search_parent(lattice, &field->tree, cell);
    if (!is_open(lattice, cell)) return aim;
    if (is_in_sight(lattice, cell, field->root)) return field->root;

    int ahead = aim;
    for (int steps = 2; steps <= FURTHEST_AIM && ahead != field->root; steps++) {
        ahead = route_search_parent(lattice, &field->tree, ahead);
        if (steps % 3 != 0) continue;
        if (!is_in_sight(lattice, cell, ahead)) break;
        aim = ahead;
    }
    return aim;
}

// Where to head from a point that sees the node of `cell`.
static Vec2 find_target(const Lattice *lattice, FlowField *field, int cell, Vec2 from) {
    int aim = cell;
    if (cell != field->root) {
        if (field->aims.items[cell] == NO_CELL)
            field->aims.items[cell] = find_aim(lattice, field, cell);
        aim = field->aims.items[cell];
    }

    bool is_last = aim == field->root && (cell == aim || is_open(lattice, cell));
    Vec2 target = is_last ? field->goal : lattice->nodes[aim];

    // Where walls do not follow the grid, the point may have to go by way of its node.
    bool is_plain = !((lattice->cells[cell].flags | lattice->cells[aim].flags) & CELL_CUT) &&
                    cell == lattice_cell_at(lattice, from) && lattice_holds(lattice, from);
    if (is_plain || clearance_between(lattice->world, from, target, 0)) return target;

    Vec2 next =
        lattice
            ->nodes[cell == field->root ? cell : route_search_parent(lattice, &field->tree, cell)];
    return clearance_between(lattice->world, from, next, 0) ? next : lattice->nodes[cell];
}

bool navigation_flow(Navigator *navigator, const World *world, const NavigationDef *def, Vec2 goal,
                     Vec2 from, FlowSample *sample) {
    Lattice *lattice = navigator_lattice(navigator, world, def);
    *sample = (FlowSample){.direction = vec2_normalized(vec2_sub(goal, from)),
                           .distance = vec2_distance(goal, from)};
    bool is_inside = lattice_holds(lattice, from);
    if ((!is_inside || !lattice_holds(lattice, goal)) &&
        clearance_between(world, from, goal, def->radius))
        return true;

    FlowField *field = find_field(navigator, lattice, goal);
    if (field->root == NO_CELL) return false;

    int cell = lattice_cell_at(lattice, from);
    if (!is_inside || (lattice_place(lattice, cell) & (CELL_FREE | CELL_CUT)) != CELL_FREE ||
        !lattice_links(lattice, cell))
        cell = lattice_entry(lattice, from, 0);
    if (cell == NO_CELL || field->tree.costs.items[cell] == UNREACHED) return false;

    Vec2 target = find_target(lattice, field, cell, from);
    sample->direction = vec2_normalized(vec2_sub(target, from));
    if (vec2_equal(target, goal)) return true;

    double by_cells = field->tree.costs.items[cell] * lattice->size / STRAIGHT_COST;
    double to_node = vec2_dot(vec2_sub(lattice->nodes[cell], from), sample->direction);
    double last_leg = vec2_distance(lattice->nodes[field->root], goal);
    sample->distance = greater(sample->distance, by_cells + to_node + last_leg);
    return true;
}
