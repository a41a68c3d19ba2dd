// The kernels that search the grid. Only kernels*.c include this.
#pragma once

#include "physics/broadphase/kernels_binning.h"

// A path to test slots against, over the times from `from` to a half.
typedef struct Seeker {
    Lane x, y, dx, dy, radius;
    Lane scale, from;
} Seeker;

LANE_INLINE Seeker seeker_at(const Grid *grid, size_t slot, float scale, float from) {
    return (Seeker){lane_of(grid->x[slot]),  lane_of(grid->y[slot]),      lane_of(grid->dx[slot]),
                    lane_of(grid->dy[slot]), lane_of(grid->radius[slot]), lane_of(scale),
                    lane_of(from - 0.5F)};
}

// Which of a lane of slots come within reach, at their nearest.
LANE_INLINE LaneMask meets(const Grid *grid, const Seeker *seeker, size_t slot) {
    Lane x = lane_load(grid->x + slot) - seeker->x, y = lane_load(grid->y + slot) - seeker->y;
    Lane dx = seeker->dx - lane_load(grid->dx + slot), dy = seeker->dy - lane_load(grid->dy + slot);
    Lane time = (x * dx + y * dy) / (dx * dx + dy * dy);
    time = lane_min(lane_max(time, seeker->from), lane_of(0.5F));
    x -= dx * time;
    y -= dy * time;
    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;
    return x * x + y * y < reach * reach;
}

// The square of the distance between two paths is convex in time, so it is never below its tangent
// at the middle of the step. That test needs no division. It finds a little more than `meets`, and
// much more for a seeker that is fast.
typedef struct Tangent {
    Lane square, reach; // both squared
    Lane rise;          // of `square` over the second half
} Tangent;

LANE_INLINE Tangent tangent_of(const Grid *grid, const Seeker *seeker, size_t slot) {
    Lane x = seeker->x - lane_load(grid->x + slot), y = seeker->y - lane_load(grid->y + slot);
    Lane dx = seeker->dx - lane_load(grid->dx + slot), dy = seeker->dy - lane_load(grid->dy + slot);
    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;
    return (Tangent){x * x + y * y, reach * reach, x * dx + y * dy};
}

// Over the whole step.
LANE_INLINE LaneMask may_meet(const Grid *grid, const Seeker *seeker, size_t slot) {
    Tangent tangent = tangent_of(grid, seeker, slot);
    return tangent.square - tangent.reach < lane_abs(tangent.rise);
}

LANE_INLINE LaneMask may_meet_later(const Grid *grid, const Seeker *seeker, size_t slot) {
    Tangent tangent = tangent_of(grid, seeker, slot);
    return lane_min(tangent.rise, tangent.rise * (seeker->from + seeker->from)) <
           tangent.reach - tangent.square;
}

// `wanted` names the seeker, and another body to leave out.
LANE_INLINE LaneMask meets_others(const Grid *grid, const Seeker *seeker, Pair wanted,
                                  uint32_t slot) {
    LaneMask body;
    memcpy(&body, grid->body + slot, sizeof body);
    return meets(grid, seeker, slot) & (body != (int32_t)wanted.a) & (body != (int32_t)wanted.b);
}

LANE_INLINE void scan_slots(Finder *finder, const Seeker *seeker, Pair wanted, uint32_t slot,
                            uint32_t end) {
    const Grid *grid = finder->grid;
    do {
        uint32_t bits =
            lane_bits(meets_others(grid, seeker, wanted, slot)) & lane_bits_below(end - slot);
        for (; bits; bits &= bits - 1)
            *SCRATCH_PUSH(finder->scratch, finder->pairs) =
                (Pair){wanted.a, grid->body[slot + (uint32_t)__builtin_ctz(bits)]};
        slot += LANE_WIDTH;
    } while (slot < end);
}

static void scan_counted(Finder *finder, const Seeker *seeker, Pair wanted, uint32_t slot,
                         uint32_t end) {
    finder->work += end - slot + KERNEL_BATCH;
    scan_slots(finder, seeker, wanted, slot, end);
}

static void scan_cells(Finder *finder, const Seeker *seeker, Pair wanted, const GridLevel *level,
                       uint32_t cell, uint32_t count) {
    const uint32_t *starts = finder->grid->starts + level->first_cell;
    uint32_t end = cell + count, cells = level->mask + 1;
    scan_counted(finder, seeker, wanted, starts[cell], starts[end < cells ? end : cells]);
    if (end > cells) scan_counted(finder, seeker, wanted, starts[0], starts[end - cells]);
}

// The first slots of four cells in a row, from each of a lane of cells.
typedef struct Starts {
    LaneCount of[4];
} Starts;

LANE_INLINE Starts starts_from(const uint32_t *starts, const uint32_t *cells) {
    LaneQuad quad = lane_gather((const float *)starts, cells);
    return (Starts){{(LaneCount)quad.a, (LaneCount)quad.b, (LaneCount)quad.c, (LaneCount)quad.d}};
}

// The left, top, right and bottom of a box, or the cells that they lie in.
typedef float Sides __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t CellSides __attribute__((vector_size(4 * sizeof(int32_t))));

// The cells that a search covers.
typedef struct Block {
    uint32_t cell, columns, rows;
} Block;

LANE_INLINE Sides path_sides(const Grid *grid, uint32_t slot, float scale, float from) {
    Sides middle = {grid->x[slot], grid->y[slot], grid->x[slot], grid->y[slot]};
    Sides motion = {grid->dx[slot], grid->dy[slot], grid->dx[slot], grid->dy[slot]};
    Sides half =
        (Sides)((CellSides)motion & INT32_MAX) * (0.5F - from / 2) + grid->radius[slot] * scale;
    return middle + motion * (from / 2) + half * (Sides){-1, -1, 1, 1};
}

LANE_INLINE Block block_of(const GridLevel *level, Sides sides, float reach) {
    sides += reach * (Sides){-1, -1, 1, 1};
    LaneCount cells = coordinates_of(level, (Lane){sides[0], sides[1], sides[2], sides[3]});
    return (Block){grid_cell(level, cells[0], cells[1]), cells[2] - cells[0] + 1,
                   cells[3] - cells[1] + 1};
}

LANE_INLINE uint64_t block_span(const GridLevel *level, Block block) {
    return (uint64_t)(block.rows - 1) * level->width + block.columns;
}

static void scan_block(Finder *finder, const Seeker *seeker, Pair wanted, const GridLevel *level,
                       Block block) {
    if (block_span(level, block) > level->mask) {
        scan_counted(finder, seeker, wanted, level->first, level->first + level->count);
    } else if (block.columns >= level->width) {
        scan_cells(finder, seeker, wanted, level, block.cell, (uint32_t)block_span(level, block));
    } else {
        for (uint32_t row = 0; row < block.rows; row++)
            scan_cells(finder, seeker, wanted, level,
                       (block.cell + row * level->width) & level->mask, block.columns);
    }
}

// The usual search is of three runs of slots.
typedef struct Rows {
    uint32_t firsts[3], counts[3];
} Rows;

// False for any other search.
LANE_INLINE bool rows_of(const Grid *grid, const GridLevel *level, Block block, Rows *rows) {
    if (level->mask == 0) {
#pragma GCC unroll 3
        for (uint32_t row = 0; row < 3; row++) {
            uint32_t before = row * KERNEL_BATCH < level->count ? row * KERNEL_BATCH : level->count;
            rows->firsts[row] = level->first + before;
            rows->counts[row] =
                level->count - before < KERNEL_BATCH ? level->count - before : KERNEL_BATCH;
        }
        return true;
    }
    if (block.rows - 1 >= 3 || block.columns >= level->width ||
        block.cell + block_span(level, block) > level->mask)
        return false;
    const uint32_t *starts = grid->starts + level->first_cell + block.cell;
#pragma GCC unroll 3
    for (uint32_t row = 0; row < 3; row++) {
        uint32_t cell = row * level->width * (row < block.rows);
        rows->firsts[row] = starts[cell];
        rows->counts[row] = (starts[cell + block.columns] - starts[cell]) * (row < block.rows);
    }
    return true;
}

// Tests the first lane of each row, without a branch.
LANE_INLINE uint32_t test_rows(const Grid *grid, const Seeker *seeker, Pair wanted,
                               const Rows *rows) {
    uint32_t found = 0;
#pragma GCC unroll 3
    for (uint32_t row = 0; row < 3; row++)
        found |= (lane_bits(meets_others(grid, seeker, wanted, rows->firsts[row])) &
                  lane_bits_below(rows->counts[row]))
                 << row * LANE_WIDTH;
    return found;
}

static void scan_rest(Finder *finder, const Seeker *seeker, Pair wanted, const Rows *rows) {
    for (uint32_t row = 0; row < 3; row++)
        if (rows->counts[row] > LANE_WIDTH)
            scan_slots(finder, seeker, wanted, rows->firsts[row] + LANE_WIDTH,
                       rows->firsts[row] + rows->counts[row]);
}

// Lists what test_rows has found, and whatever is past the first lanes.
LANE_INLINE void finish_rows(Finder *finder, const Seeker *seeker, Pair wanted, const Rows *rows,
                             uint32_t found) {
    const uint32_t *counts = rows->counts;
    finder->work += counts[0] + counts[1] + counts[2];
    for (; found; found &= found - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(found);
        *SCRATCH_PUSH(finder->scratch, finder->pairs) =
            (Pair){wanted.a, finder->grid->body[rows->firsts[bit / LANE_WIDTH] + bit % LANE_WIDTH]};
    }
    if ((counts[0] > LANE_WIDTH) | (counts[1] > LANE_WIDTH) | (counts[2] > LANE_WIDTH))
        scan_rest(finder, seeker, wanted, rows);
}

// Of a block in the first level.
LANE_INLINE bool is_out_of_reach(const Finder *finder, Block block) {
    if (!finder->end_slot) return false;
    const Grid *grid = finder->grid;
    uint64_t after = block.cell + block_span(grid->levels, block);
    return after > grid->levels->mask || grid->starts[block.cell] < finder->first_slot ||
           grid->starts[after] + KERNEL_BATCH > finder->end_slot;
}

// `sides` are the seeker's. False if that would read outside the finder's slots.
LANE_INLINE bool search_level(Finder *finder, const Seeker *seeker, Sides sides, Pair wanted,
                              uint32_t number) {
    const Grid *grid = finder->grid;
    const GridLevel *level = &grid->levels[number];
    Block block = block_of(level, sides, finder->reach[number]);
    if (number == 0 && is_out_of_reach(finder, block)) return false;
    Rows rows;
    if (rows_of(grid, level, block, &rows))
        finish_rows(finder, seeker, wanted, &rows, test_rows(grid, seeker, wanted, &rows));
    else
        scan_block(finder, seeker, wanted, level, block);
    return true;
}

// Searches the levels before `end`.
static bool search_levels(Finder *finder, Pair wanted, float from, uint32_t end) {
    const Grid *grid = finder->grid;
    uint32_t slot = grid->slots[wanted.a];
    Seeker seeker = seeker_at(grid, slot, finder->scale, from);
    Sides sides = path_sides(grid, slot, finder->scale, from);
    int group = grid_group_of(grid, wanted.a);
    for (uint32_t number = 0; number < end; number++)
        if (grid_groups_meet(group, grid->levels[number].group) &&
            !search_level(finder, &seeker, sides, wanted, number))
            return false;
    return true;
}

static inline bool search(Finder *finder, uint32_t body, uint32_t skip, float from) {
    finder->pairs.count = 0;
    return search_levels(finder, (Pair){body, skip}, from, finder->grid->level_count);
}
