// A path: the shortest way through the lattice, pulled tight like a string.
#include "physics/navigation/clearance.h"
#include "physics/navigation/navigator.h"

enum { TIGHTENING_ROUNDS = 2, HALVINGS = 5 };

static bool is_clear(const Lattice *lattice, Vec2 from, Vec2 to) {
    return clearance_between(lattice->world, from, to, lattice->def.radius);
}

// Drops each point that the one before it can be joined past. Returns how many are left.
static size_t skip_corners(const Lattice *lattice, Vec2 *points, size_t count) {
    size_t kept = 1;
    for (size_t at = 0; at + 1 < count;) {
        // Strides that double and then halve find the end of a long leg in a few tests.
        size_t reached = at + 1;
        bool grows = true;
        for (size_t stride = 1; stride > 0; stride = grows ? 2 * stride : stride / 2) {
            if (reached + stride < count && is_clear(lattice, points[at], points[reached + stride]))
                reached += stride;
            else
                grows = false;
        }

        points[kept++] = points[reached];
        at = reached;
    }
    return kept;
}

// Moves a corner as far towards `goal` as both its legs stay clear.
static void pull_corner(const Lattice *lattice, Vec2 *corner, Vec2 goal) {
    for (int i = 0; i < HALVINGS; i++) {
        Vec2 middle = vec2_lerp(*corner, goal, 0.5);
        if (is_clear(lattice, corner[-1], middle) && is_clear(lattice, middle, corner[1]))
            *corner = middle;
        else
            goal = middle;
    }
}

static size_t tighten(const Lattice *lattice, Vec2 *points, size_t count) {
    count = skip_corners(lattice, points, count);
    for (int round = 0; round < TIGHTENING_ROUNDS; round++) {
        for (Vec2 *corner = points + 1; corner + 1 < points + count; corner++) {
            pull_corner(lattice, corner, corner[-1]);
            pull_corner(lattice, corner, corner[1]);
        }
        count = skip_corners(lattice, points, count);
    }
    return count;
}

// Lists the nodes between two points at which the disc fits.
static bool add_nodes(Navigator *navigator, Lattice *lattice, Vec2 from, Vec2 to) {
    int first = lattice_entry(lattice, from, lattice->def.radius);
    int last = lattice_entry(lattice, to, lattice->def.radius);
    if (first == NO_CELL || last == NO_CELL) return false;

    route_search_run(lattice, &navigator->queue, &navigator->tree, last, first);
    if (navigator->tree.costs.items[first] == UNREACHED) return false;

    for (int cell = first; cell != last;
         cell = route_search_parent(lattice, &navigator->tree, cell))
        *ARRAY_PUSH(navigator->points) = lattice->nodes[cell];
    *ARRAY_PUSH(navigator->points) = lattice->nodes[last];
    return true;
}

// Moves an end that overlaps a wall out of it. False if it has no room.
static bool make_room(const World *world, Vec2 *end, double radius) {
    return clearance_find(world, end, radius, box_around(*end, 2 * radius + 1));
}

const Vec2 *navigation_path(Navigator *navigator, const World *world, const NavigationDef *def,
                            Vec2 from, Vec2 to, size_t *count) {
    Lattice *lattice = navigator_lattice(navigator, world, def);
    Vec2 start = from;
    Vec2 end = to;
    if (!make_room(world, &start, def->radius) || !make_room(world, &end, def->radius)) return NULL;
    if (!clearance_between(world, vec2_lerp(to, end, 0.01), end, 0)) return NULL;

    navigator->points.count = 0;
    *ARRAY_PUSH(navigator->points) = start;
    if (!is_clear(lattice, start, end) && !add_nodes(navigator, lattice, start, end)) return NULL;
    *ARRAY_PUSH(navigator->points) = end;

    *count = tighten(lattice, navigator->points.items, navigator->points.count);
    navigator->points.items[0] = from;
    return navigator->points.items;
}
