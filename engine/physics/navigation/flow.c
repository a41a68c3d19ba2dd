// A flow field: the shortest way to one goal from every cell. In the open it points at the furthest
// cell of that way that is in plain sight, so a crowd does not march in eight directions.
#include "physics/navigation/clearance.h"
#include "physics/navigation/navigator.h"
#include "physics/world/workspace.h"

#include <stdlib.h>

enum { ALL_WAYS = (1 << LATTICE_WAYS) - 1 };
// In cells: how far ahead the way is looked along.
enum { FURTHEST_AIM = 24 };

// In cells: a field for a goal this near, which the step has not used, is taken for where that goal
// was before.
enum { GOAL_STRIDE = 8 };

static bool is_current(const Navigator *navigator, const FlowField *field, const Lattice *lattice) {
    return field->version == navigator->version && navigation_same_def(&field->def, &lattice->def);
}

// The last that was used is tried first.
static FlowField *find_by_goal(Navigator *navigator, const Lattice *lattice, Vec2 goal) {
    for (int age = 0; age < NAVIGATION_CACHED_FLOWS; age++) {
        int i = (navigator->last_flow + NAVIGATION_CACHED_FLOWS - age) % NAVIGATION_CACHED_FLOWS;
        FlowField *field = &navigator->flows[i];
        if (vec2_equal(field->goal, goal) && is_current(navigator, field, lattice)) return field;
    }
    return NULL;
}

// All goals that enter the lattice at one cell share a field.
static FlowField *find_by_root(Navigator *navigator, const Lattice *lattice, int root) {
    for (FlowField *field = navigator->flows; field < navigator->flows + NAVIGATION_CACHED_FLOWS;
         field++)
        if (field->root == root && is_current(navigator, field, lattice)) return field;
    return NULL;
}

// A goal that moves takes its own field again, so that it does not drive the others out. Any other
// takes the one that was used longest ago.
static FlowField *choose_spare(Navigator *navigator, const Lattice *lattice, Vec2 goal) {
    int affordable = NAVIGATION_CACHED_FLOW_CELLS / lattice_count(lattice);
    int count = affordable < NAVIGATION_CACHED_FLOWS ? affordable : NAVIGATION_CACHED_FLOWS;
    FlowField *oldest = navigator->flows;
    for (FlowField *field = navigator->flows; field < navigator->flows + count; field++) {
        if (field->last_step != lattice->world->workspace->stats.steps &&
            navigation_same_def(&field->def, &lattice->def) &&
            vec2_distance(field->goal, goal) < GOAL_STRIDE * lattice->size)
            return field;
        if (field->last_use < oldest->last_use) oldest = field;
    }
    return oldest;
}

static FlowField *make_field(Navigator *navigator, Lattice *lattice, Vec2 goal) {
    int root = lattice_entry(lattice, goal, 0);
    FlowField *field = find_by_root(navigator, lattice, root);
    if (field) return field;

    field = choose_spare(navigator, lattice, goal);
    field->def = lattice->def;
    field->version = navigator->version;
    field->root = root;
    if (root == NO_CELL) return field;

    size_t count = (size_t)lattice_count(lattice);
    route_search_run(lattice, &navigator->queue, &field->tree, root, NO_CELL);
    ARRAY_RESERVE(field->aims, count);
    memset(field->aims.items, NO_CELL, count * sizeof *field->aims.items);
    return field;
}

static FlowField *find_field(Navigator *navigator, Lattice *lattice, Vec2 goal) {
    FlowField *field = find_by_goal(navigator, lattice, goal);
    if (!field) field = make_field(navigator, lattice, goal);

    field->goal = goal;
    field->last_use = navigator->uses;
    field->last_step = lattice->world->workspace->stats.steps;
    navigator->last_flow = (int)(field - navigator->flows);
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

// Where to head from a point that sees the node of `cell`, and may lie within it.
static Vec2 find_target(const Lattice *lattice, FlowField *field, int cell, Vec2 from,
                        bool is_within) {
    int aim = cell;
    if (cell != field->root) {
        if (field->aims.items[cell] == NO_CELL)
            field->aims.items[cell] = find_aim(lattice, field, cell);
        aim = field->aims.items[cell];
    }

    bool is_last = aim == field->root && (cell == aim || is_open(lattice, cell));
    Vec2 target = is_last ? field->goal : lattice_node(lattice, aim);

    // Where walls do not follow the grid, the point may have to go by way of its node.
    bool is_plain =
        !((lattice->cells[cell].flags | lattice->cells[aim].flags) & CELL_CUT) && is_within;
    if (is_plain || clearance_between(lattice->world, from, target, 0)) return target;

    int parent = cell == field->root ? cell : route_search_parent(lattice, &field->tree, cell);
    Vec2 next = lattice->nodes[parent];
    return clearance_between(lattice->world, from, next, 0) ? next : lattice->nodes[cell];
}

static double find_distance(const Lattice *lattice, const FlowField *field, int cell, Vec2 from,
                            Vec2 direction) {
    double by_cells = field->tree.costs.items[cell] * lattice->size / STRAIGHT_COST;
    double to_node = vec2_dot(vec2_sub(lattice->nodes[cell], from), direction);
    double last_leg = vec2_distance(lattice->nodes[field->root], field->goal);
    return by_cells + to_node + last_leg;
}

bool navigation_flow(Navigator *navigator, const World *world, const NavigationDef *def, Vec2 goal,
                     Vec2 from, Vec2 *direction, double *distance) {
    Lattice *lattice = navigator_lattice(navigator, world, def);
    if (distance) *distance = vec2_distance(goal, from);
    bool is_inside = lattice_holds(lattice, from);
    if ((!is_inside || !lattice_holds(lattice, goal)) &&
        clearance_between(world, from, goal, def->radius)) {
        *direction = vec2_normalized(vec2_sub(goal, from));
        return true;
    }

    FlowField *field = find_field(navigator, lattice, goal);
    if (field->root == NO_CELL) return false;

    // A point sees the node of its own cell, unless a wall cuts that.
    int own_cell = is_inside ? lattice_cell_at(lattice, from) : NO_CELL;
    int cell = own_cell;
    if (!is_inside || !lattice_links(lattice, cell) || (lattice->cells[cell].flags & CELL_CUT))
        cell = lattice_entry(lattice, from, 0);
    if (cell == NO_CELL || field->tree.costs.items[cell] == UNREACHED) return false;

    Vec2 target = find_target(lattice, field, cell, from, cell == own_cell);
    *direction = vec2_normalized(vec2_sub(target, from));
    if (distance && !vec2_equal(target, goal))
        *distance = greater(*distance, find_distance(lattice, field, cell, from, *direction));
    return true;
}
