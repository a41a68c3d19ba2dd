// Paths and flow fields round the walls, for a disc. Sensors and one-way walls are no obstacle.
//
// Every answer is a function of the walls as they are now. A Navigator is only a cache, outside the
// heap, which notices by itself when they have changed or been restored.
#pragma once

#include "physics/types.h"

typedef struct Navigator Navigator;

// The search is on a grid of square cells, one of which has a corner at `origin`. Cells are doubled
// until the walls fit in NAVIGATION_MAX_CELLS.
typedef struct NavigationDef {
    double radius;
    double cell;
    Vec2 origin;
} NavigationDef;

enum {
    NAVIGATION_MAX_CELLS = 640 * 640,
    NAVIGATION_CACHED_GRIDS = 8,
    NAVIGATION_CACHED_FLOWS = 64,
    NAVIGATION_CACHED_FLOW_CELLS = 10 * NAVIGATION_MAX_CELLS, // in all flows; 9 bytes each
};

Navigator *navigator_create(void);
void navigator_destroy(Navigator *navigator);

// The corners of a way from `from` to `to`, both included, or NULL. A `to` that is too near a wall
// is moved out from it. The list is valid until the next call.
const Vec2 *navigation_path(Navigator *navigator, const World *world, const NavigationDef *def,
                            Vec2 from, Vec2 to, size_t *count);

// The way to `goal` from a point: a direction of length 1, or zero at the goal, and unless
// `distance` is NULL, roughly how far there is to go. False if there is no way. The first call for
// a goal works out the whole field.
bool navigation_flow(Navigator *navigator, const World *world, const NavigationDef *def, Vec2 goal,
                     Vec2 from, Vec2 *direction, double *distance);
