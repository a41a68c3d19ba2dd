// What a Navigator keeps: the lattices and the flow fields that were used last.
#pragma once

#include "physics/navigation/search.h"

// A wall as it was when the lattices were last brought up to date.
typedef struct WallPrint {
    uint64_t hash; // 0 for none
    Box box;
} WallPrint;

typedef struct FlowField {
    NavigationDef def;
    Vec2 goal;        // the last that it was used for
    uint64_t version; // of the walls; 0 for an unused field
    uint64_t last_use, last_step;
    int root; // NO_CELL if nothing reaches the goal
    SearchTree tree;
    ARRAY(int) aims; // by cell: the furthest on its way that is in plain sight, once that is known
} FlowField;

struct Navigator {
    uint64_t wall_changes; // as the workspace last counted them
    uint64_t version;      // rises when the walls really differ
    ARRAY(WallPrint) walls;
    Box box; // of them all, or of the bounds
    bool is_bounded;

    uint64_t uses;
    Lattice lattices[NAVIGATION_CACHED_GRIDS];
    uint64_t lattice_uses[NAVIGATION_CACHED_GRIDS];
    FlowField flows[NAVIGATION_CACHED_FLOWS];
    int last_flow;

    SearchQueue queue;
    SearchTree tree;
    ARRAY(Vec2) points;
};

static inline bool navigation_same_def(const NavigationDef *a, const NavigationDef *b) {
    return a->radius == b->radius && a->cell == b->cell && vec2_equal(a->origin, b->origin);
}

// The lattice for the walls as they are now. It is valid until the next call.
Lattice *navigator_lattice(Navigator *navigator, const World *world, const NavigationDef *def);
