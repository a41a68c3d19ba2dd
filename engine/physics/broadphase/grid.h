// Finds the pairs of bodies whose paths may meet within a step. It is built anew for each step.
//
// Bodies are sorted into levels by how far they reach, and within a level by the square cell that
// holds the middle of their path. Cells are numbered row by row and wrap around, so a far body
// costs nothing, and a run of cells is a run of slots that a kernel tests a lane at a time.
//
// It works in single precision and errs towards finding too much. What it finds, and in what
// order, depends on every other body, so callers test each pair exactly and order them afresh.
#pragma once

#include "physics/step/step.h"

typedef struct BroadphaseKernels BroadphaseKernels;

enum { GRID_MAX_LEVELS = 256, GRID_ABSENT = GRID_MAX_LEVELS };

// The members of any group but the first never meet each other, and a crowd meets nothing.
enum { GROUP_PLAIN, GROUP_CROWD, GROUP_QUIET_SENSORS, GROUP_FIRST_LAYER, GROUP_COUNT = 16 };

typedef struct GridLevel {
    uint32_t first, count; // of slots
    uint32_t first_cell;
    uint32_t width, mask; // cells in a row; cells in all, less one
    uint32_t offset;      // puts the origin in the middle of the cells
    float inverse_side;
    float reach; // along an axis, from where a body was binned to the furthest that it touches
    int group;
} GridLevel;

typedef struct Grid {
    const BroadphaseKernels *kernels;
    Vec2 origin;
    uint32_t count;
    GridLevel *levels; // the fullest first
    uint32_t level_count;
    bool outgrown;    // a path has left the reach that its level was built for
    uint32_t *starts; // each cell's first slot
    struct {
        float x, y, half_width, half_height;
    } clear; // Step.clear

    // By index.
    Quad *binned; // the first path; see grid_chord
    uint32_t *slots;
    uint16_t *level_numbers; // or GRID_ABSENT

    // By slot: straight paths relative to the origin, which are kept up to date. Each has its
    // middle, its whole displacement, and a radius with room for its curve and for rounding.
    float *x, *y, *dx, *dy, *radius;
    uint32_t *body, *cell;
} Grid;

// One thread's searches.
typedef struct Finder {
    const Grid *grid;
    Scratch *scratch;
    float scale;  // of every radius; above 1 + NEIGHBOUR_MARGIN / 2, `reach` must be raised
    float *reach; // of each level, grown as paths change
    uint32_t first_slot, end_slot; // if `end_slot` is set, all that it may read of the first level
    uint64_t work;                 // slots tested
    ARRAY(Pair) pairs;             // found by the last call
} Finder;

// Files every solid body.
void grid_build(Step *step);

Finder grid_finder(const Grid *grid, Scratch *scratch, float scale);
// Finds pairs for some of the slots from `first` to `end`, and returns where to go on from. Doing
// so for every slot finds each pair once, provided that no path has left its level's reach.
uint32_t grid_join(Finder *finder, uint32_t first, uint32_t end);
// Finds what a body may meet after the share `from` of the step, leaving out `skip`. False if that
// would read outside the finder's slots.
bool grid_search(Finder *finder, uint32_t body, uint32_t skip, float from);
// Replaces a body's path. It need only hold after the share `from` of the step.
void grid_update(Finder *finder, uint32_t body, const Path *path, double radius, double dt,
                 double from);

// Makes what a finder's updates have added to the levels' reach known to later finders.
void grid_take_reach(Grid *grid, const Finder *finder);

// Of a float's size; covers the rounding of a path and of the kernels' test.
#define GRID_ROUNDING 0x1p-21F
// In cells. The room for rounding widens a level's cells, so that no body is half as far out.
#define GRID_FURTHEST 0x1p22F

static inline uint32_t grid_coordinate(const GridLevel *level, float position) {
    float cells = position * level->inverse_side;
    return (uint32_t)((int32_t)cells - (cells < 0));
}

static inline uint32_t grid_cell(const GridLevel *level, uint32_t column, uint32_t row) {
    return (row * level->width + column + level->offset) & level->mask;
}

static inline int grid_group_of(const Grid *grid, uint32_t body) {
    return grid->levels[grid->level_numbers[body]].group;
}

static inline bool grid_groups_meet(int a, int b) {
    return a == b ? a == GROUP_PLAIN : a != GROUP_CROWD && b != GROUP_CROWD;
}

// The middle and displacement of the chord of what is left of a path after the share `from` of the
// step, drawn out to all of it.
static inline Quad grid_chord(Duo origin, Duo position, Duo velocity, Duo acceleration, double dt,
                              double from) {
    Duo bend = acceleration * (dt * dt / 2), motion = velocity * dt + bend * (1 + from);
    return quad_of_duos(position - (origin + bend * from) + motion * 0.5, motion);
}

static inline bool grid_is_in_the_clear(const Grid *grid, uint32_t body) {
    uint32_t slot = grid->slots[body];
    float reach = grid->radius[slot] + (fabsf(grid->dx[slot]) + fabsf(grid->dy[slot]));
    return (fabsf(grid->x[slot] - grid->clear.x) + reach < grid->clear.half_width) &
           (fabsf(grid->y[slot] - grid->clear.y) + reach < grid->clear.half_height);
}
