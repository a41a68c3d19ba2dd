// The kernels that bin bodies in the grid. Only kernels_table.h includes this.
//
// Here and in the other kernels, a struct named `shared` is first copied. The compiler then knows
// that no store changes it, and keeps its fields in registers.
#pragma once

#include "physics/broadphase/grid_lanes.h"
#include "physics/broadphase/kernels.h"

// As grid_chord, for a Wide of bodies in free fall.
LANE_INLINE WideChord falling_chords(const Binning *binning, const Body *bodies) {
    const Body *each[WIDE_WIDTH];
    FOR_WIDE(lane) each[lane] = &bodies[lane];
    WidePair position = WIDE_GATHER(each, position);
    WidePair velocity = WIDE_GATHER(each, velocity);

    Wide dx = velocity.x * binning->dt + binning->fall.x;
    Wide dy = velocity.y * binning->dt + binning->fall.y;
    return (WideChord){
        .x = position.x - binning->origin.x + dx * 0.5,
        .y = position.y - binning->origin.y + dy * 0.5,
        .dx = dx,
        .dy = dy,
        .radius = WIDE_GATHER(each, radius).x + binning->sag,
    };
}

// Which of a lane of bodies are solid, fall freely and are in the plain group.
LANE_INLINE LaneMask flags_are_usual(const Body *bodies) {
    const uint32_t unusual = BODY_FIXED | BODY_ASLEEP | BODY_TRACKED | BODY_SENSOR | BODY_HAS_EXTRA;
    LaneCount flags = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANE_WIDTH; lane++) flags[lane] = bodies[lane].flags;
    return (flags & (unusual | BODY_SOLID)) == BODY_SOLID;
}

// Writes the chords and radii of a lane of bodies as if all were usual, and returns their reach.
LANE_INLINE Lane measure_lane(const Binning *binning, uint32_t first) {
    static const uint32_t QUAD_OFFSETS[] = {0, 4, 8, 12, 16, 20, 24, 28};
    WideChord low = falling_chords(binning, binning->bodies + first);
    WideChord high = falling_chords(binning, binning->bodies + first + WIDE_WIDTH);
    LaneChord chord = chord_narrow(&low, &high);
    Lane radius = chord_padded_radius(chord, lane_narrow(low.radius, high.radius));

    LaneQuad quad = {.a = chord.x, .b = chord.y, .c = chord.dx, .d = chord.dy};
    lane_scatter((float *)&binning->chords[first], QUAD_OFFSETS, quad);
    lane_store(binning->radius + first, radius);
    lane_store(binning->x + first, chord.x);
    lane_store(binning->y + first, chord.y);

    Lane travel = lane_max(lane_abs(chord.dx), lane_abs(chord.dy));
    return radius * GRID_NEIGHBOUR_SCALE + travel * 0.5F;
}

static uint32_t measure(const Binning *shared, uint32_t first, uint32_t end, float *most_reach,
                        uint32_t *outliers) {
    const Binning binning = *shared;
    uint32_t count = 0;
    Lane furthest = lane_of(*most_reach);

    // Only whole batches, so that both widths of lane leave the same outliers.
    uint32_t batches_end = end - end % KERNEL_BATCH;
    for (; first < batches_end; first += LANE_WIDTH) {
        LaneMask usual = flags_are_usual(binning.bodies + first);
        Lane reach = measure_lane(&binning, first);
        usual &= (reach < binning.usual_reach) & (reach >= binning.usual_reach / USUAL_SPREAD);

        furthest = lane_max(furthest, lane_select(usual, reach, furthest));
        for (uint32_t bits = lane_bits(~usual); bits; bits &= bits - 1)
            outliers[count++] = first + lowest_bit(bits);
    }
    for (; first < end; first++) outliers[count++] = first;

    for (int lane = 0; lane < LANE_WIDTH; lane++)
        *most_reach = greater_float(furthest[lane], *most_reach);
    return count;
}

LANE_INLINE LaneCount cells_at(const GridLevel *level, Lane x, Lane y) {
    return cells_of(level, coordinates_of(level, x), coordinates_of(level, y));
}

static void locate(const Binning *binning, const GridLevel *shared, uint32_t first, uint32_t end) {
    const GridLevel level = *shared;
    const float *x = binning->x;
    const float *y = binning->y;
    uint32_t *cells = binning->cells;

    uint32_t batches_end = end - end % KERNEL_BATCH;
    for (uint32_t i = first; i < batches_end; i += LANE_WIDTH)
        lane_store_counts(cells + i, cells_at(&level, lane_load(x + i), lane_load(y + i)));
}

static void fill(const Grid *shared, const Binning *binning, uint32_t first, uint32_t end) {
    const Grid grid = *shared;
    const GridLevel level = grid.levels[0];
    const float *radius = binning->radius;
    const uint32_t *cells = binning->cells;

    for (size_t slot = first; slot < end; slot += LANE_WIDTH) {
        uint32_t offsets[LANE_WIDTH];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANE_WIDTH; lane++) {
            uint32_t index = grid.body[slot + lane];
            offsets[lane] = index * 4;
            grid.radius[slot + lane] = radius[index];
        }
        LaneChord chord = chord_as_binned(&grid, offsets);

        // In the first level, working the cells out again saves a scattered load for each.
        if (slot + LANE_WIDTH <= level.count) {
            lane_store_counts(grid.cell + slot, cells_at(&level, chord.x, chord.y));
        } else {
            for (size_t i = slot; i < slot + LANE_WIDTH; i++) grid.cell[i] = cells[grid.body[i]];
        }

        lane_store(grid.x + slot, chord.x);
        lane_store(grid.y + slot, chord.y);
        lane_store(grid.dx + slot, chord.dx);
        lane_store(grid.dy + slot, chord.dy);
    }
}
