// The grid's geometry, a lane at a time: chords, cells, and the tests of whether two paths meet.
// For the kernels of the broad phase and of the sweep.
#pragma once

#include "base/simd/lane.h"
#include "physics/broadphase/grid.h"

// A lane of chords, each as its middle and its displacement.
typedef struct LaneChord {
    Lane x, y, dx, dy;
} LaneChord;

// Half as many in double precision, with their radii.
typedef struct WideChord {
    Wide x, y, dx, dy, radius;
} WideChord;

LANE_INLINE LaneChord chord_narrow(const WideChord *low, const WideChord *high) {
    return (LaneChord){
        .x = lane_narrow(low->x, high->x),
        .y = lane_narrow(low->y, high->y),
        .dx = lane_narrow(low->dx, high->dx),
        .dy = lane_narrow(low->dy, high->dy),
    };
}

LANE_INLINE LaneChord chord_of_slots(const Grid *grid, size_t first) {
    return (LaneChord){
        .x = lane_load(grid->x + first),
        .y = lane_load(grid->y + first),
        .dx = lane_load(grid->dx + first),
        .dy = lane_load(grid->dy + first),
    };
}

// From Grid.binned. `offsets` are in floats: four times the bodies' indices.
LANE_INLINE LaneChord chord_as_binned(const Grid *grid, const uint32_t *offsets) {
    LaneQuad quad = lane_gather((const float *)grid->binned, offsets);
    return (LaneChord){.x = quad.a, .y = quad.b, .dx = quad.c, .dy = quad.d};
}

// As grid_padded_radius.
LANE_INLINE Lane chord_padded_radius(LaneChord chord, Lane radius) {
    Lane middle = lane_abs(chord.x) + lane_abs(chord.y);
    Lane motion = lane_abs(chord.dx) + lane_abs(chord.dy);
    return radius + GRID_ROUNDING * (middle + motion + radius);
}

// The bits of the paths that may leave Grid.clear.
LANE_INLINE uint32_t chord_outside_bits(const Grid *grid, LaneChord chord, Lane radius) {
    Lane reach = radius + (lane_abs(chord.dx) + lane_abs(chord.dy));
    return lane_bits((lane_abs(chord.x - grid->clear.x) + reach >= grid->clear.half_width) |
                     (lane_abs(chord.y - grid->clear.y) + reach >= grid->clear.half_height));
}

// As grid_coordinate. A position beyond those of all bodies counts as one just beyond them.
LANE_INLINE LaneCount coordinates_of(const GridLevel *level, Lane position) {
    Lane cells = position * level->inverse_side;
    cells = lane_min(lane_max(cells, lane_of(-GRID_FURTHEST)), lane_of(GRID_FURTHEST));

    // A comparison is -1 where it holds.
    return (LaneCount)(__builtin_convertvector(cells, LaneMask) + (cells < 0));
}

// As grid_cell.
LANE_INLINE LaneCount cells_of(const GridLevel *level, LaneCount columns, LaneCount rows) {
    return (rows * level->width + columns + level->offset) & level->mask;
}

// The first slots of four cells in a row, from each of a lane of cells.
typedef struct CellStarts {
    LaneCount of[4];
} CellStarts;

// The gather only moves bits, so it serves for integers too.
LANE_INLINE CellStarts cell_starts_from(const uint32_t *starts, const uint32_t *cells) {
    LaneQuad quad = lane_gather((const float *)starts, cells);
    return (CellStarts){
        .of = {(LaneCount)quad.a, (LaneCount)quad.b, (LaneCount)quad.c, (LaneCount)quad.d}};
}

// A path to test slots against. Times are shares of the step counted from its middle, so they run
// from `from`, which is at least -0.5, to 0.5.
typedef struct Seeker {
    LaneChord chord;
    Lane radius;
    Lane scale; // as in Finder
    Lane from;
} Seeker;

// One slot's path in every lane. `from` is counted from the start of the step.
LANE_INLINE Seeker seeker_at(const Grid *grid, size_t slot, float scale, float from) {
    return (Seeker){
        .chord.x = lane_of(grid->x[slot]),
        .chord.y = lane_of(grid->y[slot]),
        .chord.dx = lane_of(grid->dx[slot]),
        .chord.dy = lane_of(grid->dy[slot]),
        .radius = lane_of(grid->radius[slot]),
        .scale = lane_of(scale),
        .from = lane_of(from - 0.5F),
    };
}

// Which of a lane of slots come within reach of the seeker, at their closest approach.
LANE_INLINE LaneMask seeker_meets(const Grid *grid, const Seeker *seeker, size_t slot) {
    LaneChord other = chord_of_slots(grid, slot);
    Lane x = other.x - seeker->chord.x;
    Lane y = other.y - seeker->chord.y;
    Lane dx = seeker->chord.dx - other.dx;
    Lane dy = seeker->chord.dy - other.dy;

    // Without relative motion this is NaN, which lane_max turns into `from`.
    Lane time = (x * dx + y * dy) / (dx * dx + dy * dy);
    time = lane_min(lane_max(time, seeker->from), lane_of(0.5F));
    x -= dx * time;
    y -= dy * time;

    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;
    return x * x + y * y < reach * reach;
}

// The square of the distance between two paths is convex in time, so it is never below its tangent
// at the middle of the step: square + 2 rise t. Testing that needs no division. It finds a little
// more than seeker_meets, and much more for a seeker that is fast.
typedef struct DistanceTangent {
    Lane square, rise;
    Lane reach_squared;
} DistanceTangent;

LANE_INLINE DistanceTangent tangent_of(const Grid *grid, const Seeker *seeker, size_t slot) {
    LaneChord other = chord_of_slots(grid, slot);
    Lane x = seeker->chord.x - other.x;
    Lane y = seeker->chord.y - other.y;
    Lane dx = seeker->chord.dx - other.dx;
    Lane dy = seeker->chord.dy - other.dy;
    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;

    return (DistanceTangent){
        .square = x * x + y * y,
        .rise = x * dx + y * dy,
        .reach_squared = reach * reach,
    };
}

// Over the whole step, in which the tangent falls to square - |rise|.
LANE_INLINE LaneMask seeker_may_meet(const Grid *grid, const Seeker *seeker, size_t slot) {
    DistanceTangent tangent = tangent_of(grid, seeker, slot);
    return tangent.square - tangent.reach_squared < lane_abs(tangent.rise);
}

// From Seeker.from on. The tangent is lowest either then or at the end.
LANE_INLINE LaneMask seeker_may_meet_later(const Grid *grid, const Seeker *seeker, size_t slot) {
    DistanceTangent tangent = tangent_of(grid, seeker, slot);
    Lane least_rise = lane_min(tangent.rise, tangent.rise * (seeker->from + seeker->from));
    return least_rise < tangent.reach_squared - tangent.square;
}

// A box in one register, relative to the grid's origin.
enum { LEFT, TOP, RIGHT, BOTTOM };
typedef float QuadBox __attribute__((vector_size(4 * sizeof(float))));

LANE_INLINE QuadBox quad_box_grown(QuadBox box, QuadBox margins) {
    return box + margins * (QuadBox){-1, -1, 1, 1};
}

// Around a slot's path after the share `from` of the step.
LANE_INLINE QuadBox quad_box_of_slot(const Grid *grid, uint32_t slot, float scale, float from) {
    typedef int32_t Bits __attribute__((vector_size(sizeof(QuadBox))));
    QuadBox middle = {grid->x[slot], grid->y[slot], grid->x[slot], grid->y[slot]};
    QuadBox motion = {grid->dx[slot], grid->dy[slot], grid->dx[slot], grid->dy[slot]};
    QuadBox travel = (QuadBox)((Bits)motion & INT32_MAX); // without the sign bits

    QuadBox half = travel * (0.5F - from / 2) + grid->radius[slot] * scale;
    return quad_box_grown(middle + motion * (from / 2), half);
}
