// A hierarchical hash grid, which finds the pairs of bodies whose paths may meet within a step. It
// is built anew for each step.
//
// Bodies are sorted into levels by how far they reach, and within a level by the square cell that
// holds the middle of their path. A body's place in that order is its slot. Cells are numbered row
// by row and wrap around, so a far body costs nothing, and a run of cells is a run of slots that a
// kernel tests a lane at a time.
//
// A curved path is stored as its chord: the middle of the straight line between its ends, and the
// displacement along it. The radius that goes with it has room for the curve and for rounding.
//
// The grid works in single precision and errs towards finding too much. What it finds, and in what
// order, depends on every other body, so callers test each pair exactly and order them afresh.
#pragma once

#include "physics/step/step.h"

typedef struct BroadphaseKernels BroadphaseKernels;

enum { GRID_MAX_LEVELS = 256, GRID_ABSENT = GRID_MAX_LEVELS };

// Each level holds one collision group. The members of any group but the first never meet each
// other, and a crowd meets nothing.
enum { GROUP_PLAIN, GROUP_CROWD, GROUP_QUIET_SENSORS, GROUP_FIRST_LAYER, GROUP_COUNT = 16 };

// As a share of a float's size: covers the rounding of a chord and of the kernels' tests.
#define GRID_ROUNDING 0x1p-21F
// In cells. The room for rounding widens a level's cells, so that no body is half as far out.
#define GRID_FURTHEST 0x1p22F
// Radii are scaled by this to find neighbours: each of a pair brings half of the margin.
#define GRID_NEIGHBOUR_SCALE ((float)(1 + NEIGHBOUR_MARGIN / 2))

typedef struct GridLevel {
    uint32_t first, count; // of slots
    uint32_t first_cell;
    uint32_t width;     // cells in a row
    uint32_t mask;      // cells in all, a power of two, less one
    uint32_t offset;    // puts the origin in the middle of the cells
    float inverse_side; // of a cell
    float reach;        // along an axis, from where a body was binned to the furthest it touches
    int group;
} GridLevel;

typedef struct Grid {
    const BroadphaseKernels *kernels;
    Vec2 origin;                // chords are relative to this
    double start, span;         // the window of time that it covers; both 0 for the whole step
    float first_share, windows; // `start` as a share of the step, and the step divided by `span`
    uint32_t count;             // of slots
    GridLevel *levels;          // the fullest first
    uint32_t level_count;
    bool outgrown;    // a path has left the reach that its level was built for
    uint32_t *starts; // each cell's first slot
    struct {
        float x, y, half_width, half_height;
    } clear; // the box of Step.clear

    // By body index.
    Quad *binned; // the chord by which it was given its cell
    uint32_t *slots;
    uint16_t *level_numbers; // or GRID_ABSENT

    // By slot. The chords and radii are kept up to date as paths change.
    float *x, *y, *dx, *dy, *radius;
    uint32_t *body, *cell;
} Grid;

// One thread's searches.
typedef struct Finder {
    const Grid *grid;
    Scratch *scratch;
    float scale;  // of every radius; above GRID_NEIGHBOUR_SCALE, `reach` must be raised
    float *reach; // of each level, grown as paths change
    uint32_t first_slot, end_slot; // if `end_slot` is set, all that it may read of the first level
    uint64_t work;                 // slots tested
    ARRAY(Pair) pairs;             // found by the last call
} Finder;

// grid_build.c: bins every solid body in Step.grid.
void grid_build(Step *step);
// The same for what their paths do from `start` for `span` seconds. Searches then find only what
// meets in that window, but still take shares of the whole step. No body counts as in the clear.
void grid_build_window(Step *step, double start, double span);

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

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

// A column or a row. The cast rounds towards zero, so one is taken from what is negative.
static inline uint32_t grid_coordinate(const GridLevel *level, float position) {
    float cells = position * level->inverse_side;
    return (uint32_t)((int32_t)cells - (cells < 0));
}

// Counted from the level's first cell.
static inline uint32_t grid_cell(const GridLevel *level, uint32_t column, uint32_t row) {
    return (row * level->width + column + level->offset) & level->mask;
}

static inline int grid_group_of(const Grid *grid, uint32_t body) {
    return grid->levels[grid->level_numbers[body]].group;
}

static inline bool grid_groups_meet(int a, int b) {
    return a == b ? a == GROUP_PLAIN : a != GROUP_CROWD && b != GROUP_CROWD;
}

// The chord {x, y, dx, dy} of what is left of a path after the share `from` of the step, drawn out
// to all of it. At the share s a path is at position + velocity dt s + bend s^2, so the line
// through s = from and s = 1 has the slope `motion`, and starts at position - bend from.
static inline Quad grid_chord(Duo origin, Duo position, Duo velocity, Duo acceleration, double dt,
                              double from) {
    Duo bend = acceleration * (dt * dt / 2);
    Duo motion = velocity * dt + bend * (1 + from);
    Duo start = position - (origin + bend * from);
    return quad_of_duos(start + motion * 0.5, motion);
}

// A radius, with room for the rounding of its chord.
static inline float grid_padded_radius(Quad chord, double radius) {
    float middle = fabsf(chord[0]) + fabsf(chord[1]);
    float motion = fabsf(chord[2]) + fabsf(chord[3]);
    return (float)radius + GRID_ROUNDING * (middle + motion + (float)radius);
}

// Whether a body's path stays in Grid.clear.
static inline bool grid_is_in_the_clear(const Grid *grid, uint32_t body) {
    uint32_t slot = grid->slots[body];
    float reach = grid->radius[slot] + (fabsf(grid->dx[slot]) + fabsf(grid->dy[slot]));
    return (fabsf(grid->x[slot] - grid->clear.x) + reach < grid->clear.half_width) &
           (fabsf(grid->y[slot] - grid->clear.y) + reach < grid->clear.half_height);
}
