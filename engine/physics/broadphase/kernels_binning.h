// The kernels that file bodies in the grid. Only kernels*.c include this.
#pragma once

#include "base/simd/lane.h"
#include "physics/broadphase/kernels.h"
#include "physics/step/step.h"

// For gathering from an array of quads.
static const uint32_t FOURS[] = {0, 4, 8, 12, 16, 20, 24, 28};

// As grid_coordinate. A position beyond those of all bodies counts as one just beyond them.
LANE_INLINE LaneCount coordinates_of(const GridLevel *level, Lane position) {
    Lane cells = lane_min(lane_max(position * level->inverse_side, lane_of(-GRID_FURTHEST)),
                          lane_of(GRID_FURTHEST));
    return (LaneCount)(__builtin_convertvector(cells, LaneMask) + (cells < 0));
}

LANE_INLINE LaneCount cells_of(const GridLevel *level, LaneCount columns, LaneCount rows) {
    return (rows * level->width + columns + level->offset) & level->mask;
}

LANE_INLINE Lane with_room_for_rounding(LaneQuad path, Lane radius) {
    return radius + GRID_ROUNDING * ((lane_abs(path.a) + lane_abs(path.b)) +
                                     (lane_abs(path.c) + lane_abs(path.d)) + radius);
}

typedef struct WidePath {
    Wide x, y, dx, dy, radius;
} WidePath;

LANE_INLINE LaneQuad narrow_path(const WidePath *low, const WidePath *high) {
    return (LaneQuad){lane_narrow(low->x, high->x), lane_narrow(low->y, high->y),
                      lane_narrow(low->dx, high->dx), lane_narrow(low->dy, high->dy)};
}

LANE_INLINE WidePath trace_falling(const Binning *binning, const Body *bodies) {
    const Body *each[WIDE_WIDTH];
    FOR_WIDE(lane) each[lane] = &bodies[lane];
    WidePair position = WIDE_GATHER(each, position), velocity = WIDE_GATHER(each, velocity);
    Wide dx = velocity.x * binning->dt + binning->fall.x,
         dy = velocity.y * binning->dt + binning->fall.y;
    return (WidePath){position.x - binning->origin.x + dx * 0.5,
                      position.y - binning->origin.y + dy * 0.5, dx, dy,
                      WIDE_GATHER(each, radius).x + binning->sag};
}

// Traces a lane of bodies as if they fell freely. Returns the bits of those that do not.
LANE_INLINE uint32_t trace_lane(const Binning *binning, const Body *bodies, LaneQuad *path,
                                Lane *radius) {
    const uint32_t unusual = BODY_FIXED | BODY_ASLEEP | BODY_TRACKED | BODY_SENSOR | BODY_HAS_EXTRA;
    WidePath low = trace_falling(binning, bodies),
             high = trace_falling(binning, bodies + WIDE_WIDTH);
    *path = narrow_path(&low, &high);
    *radius = lane_narrow(low.radius, high.radius);
    LaneCount flags = {0};
#pragma GCC unroll 8
    for (int i = 0; i < LANE_WIDTH; i++) flags[i] = bodies[i].flags;
    return lane_bits((flags & (unusual | BODY_SOLID)) != BODY_SOLID);
}

static inline uint32_t trace(const Binning *shared, uint32_t first, uint32_t end, float *most,
                             uint32_t *oddities) {
    const Binning binning = *shared;
    uint32_t odd = 0;
    Lane furthest = lane_of(*most);
    for (; first + KERNEL_BATCH <= end; first += KERNEL_BATCH) {
        for (uint32_t index = first; index < first + KERNEL_BATCH; index += LANE_WIDTH) {
            LaneQuad path;
            Lane radius;
            uint32_t bits = trace_lane(&binning, binning.bodies + index, &path, &radius);
            radius = with_room_for_rounding(path, radius);
            lane_scatter((float *)&binning.chords[index], FOURS, path);
            lane_store(binning.radius + index, radius);
            lane_store(binning.x + index, path.a);
            lane_store(binning.y + index, path.b);
            Lane reach = radius * (float)(1 + NEIGHBOUR_MARGIN / 2) +
                         lane_max(lane_abs(path.c), lane_abs(path.d)) * 0.5F;
            LaneMask usual = (reach < binning.usual_reach) & (reach >= binning.usual_reach / 6) &
                             ((bits >> lane_places() & 1) == 0);
            furthest = lane_max(furthest, lane_select(usual, reach, furthest));
            for (bits = lane_bits(~usual); bits; bits &= bits - 1)
                oddities[odd++] = index + (uint32_t)__builtin_ctz(bits);
        }
    }
    for (; first < end; first++) oddities[odd++] = first;
    for (int lane = 0; lane < LANE_WIDTH; lane++)
        *most = furthest[lane] > *most ? furthest[lane] : *most;
    return odd;
}

static inline void locate(const Binning *binning, const GridLevel *shared, uint32_t first,
                          uint32_t end) {
    const GridLevel level = *shared;
    const float *x = binning->x, *y = binning->y;
    uint32_t *cells = binning->cells;
    for (end -= end % KERNEL_BATCH; first < end; first += LANE_WIDTH)
        lane_store_counts(cells + first,
                          cells_of(&level, coordinates_of(&level, lane_load(x + first)),
                                   coordinates_of(&level, lane_load(y + first))));
}

static inline void fill(const Grid *shared, const Binning *binning, uint32_t first, uint32_t end) {
    const Grid grid = *shared;
    const GridLevel level = grid.levels[0];
    const float *radius = binning->radius;
    const uint32_t *cells = binning->cells;
    for (size_t slot = first; slot < end; slot += LANE_WIDTH) {
        uint32_t offsets[LANE_WIDTH];
#pragma GCC unroll 8
        for (size_t i = 0; i < LANE_WIDTH; i++) {
            uint32_t index = grid.body[slot + i];
            offsets[i] = index * 4;
            grid.radius[slot + i] = radius[index];
        }
        LaneQuad path = lane_gather((const float *)grid.binned, offsets);
        if (slot + LANE_WIDTH <= level.count)
            lane_store_counts(grid.cell + slot, cells_of(&level, coordinates_of(&level, path.a),
                                                         coordinates_of(&level, path.b)));
        else
            for (size_t i = slot; i < slot + LANE_WIDTH; i++) grid.cell[i] = cells[grid.body[i]];
        lane_store(grid.x + slot, path.a);
        lane_store(grid.y + slot, path.b);
        lane_store(grid.dx + slot, path.c);
        lane_store(grid.dy + slot, path.d);
    }
}

// The bits of the paths that may leave Step.clear.
LANE_INLINE uint32_t outside_bits(const Grid *grid, LaneQuad path, Lane radius) {
    Lane reach = radius + (lane_abs(path.c) + lane_abs(path.d));
    return lane_bits((lane_abs(path.a - grid->clear.x) + reach >= grid->clear.half_width) |
                     (lane_abs(path.b - grid->clear.y) + reach >= grid->clear.half_height));
}

static inline uint32_t next_outside(const Grid *grid, uint32_t slot, uint32_t end) {
    for (; slot < end && grid->clear.half_width > 0; slot += LANE_WIDTH) {
        LaneQuad path = {lane_load(grid->x + slot), lane_load(grid->y + slot),
                         lane_load(grid->dx + slot), lane_load(grid->dy + slot)};
        uint32_t bits = outside_bits(grid, path, lane_load(grid->radius + slot));
        if (bits) return slot + (uint32_t)__builtin_ctz(bits);
    }
    return slot;
}
