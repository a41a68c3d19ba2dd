// The kernels that fill and search the grid. Only kernels*.c include this.
#pragma once

#include "base/lane.h"
#include "physics/kernels.h"
#include "physics/rules.h"

enum { JOIN_SLOTS = 256, JOIN_PAIRS = 4096 }; // one call stops at about either

// A path to test slots against, over the times from `from` to a half.
typedef struct Seeker {
    Lane x, y, dx, dy, radius;
    Lane scale, from;
} Seeker;

enum { ITEM_FLOATS = sizeof(GridItem) / sizeof(float) };

LANE_INLINE uint32_t bits_below(uint32_t count) {
    return (1U << (count < LANE_WIDTH ? count : LANE_WIDTH)) - 1;
}

static uint32_t measure(GridItem *items, uint32_t count, float usual, float *most,
                        Oddity *oddities) {
    static const uint32_t IN_ORDER[] = {0, 8, 16, 24, 32, 40, 48, 56};
    uint32_t odd = 0, repeating[LANE_WIDTH];
    Lane furthest = lane_of(*most);
    for (uint32_t first = 0; first < count; first += LANE_WIDTH) {
        for (uint32_t i = 0; first + LANE_WIDTH > count && i < LANE_WIDTH; i++)
            repeating[i] = first + i < count ? i * ITEM_FLOATS : 0;
        const uint32_t *offsets = first + LANE_WIDTH > count ? repeating : IN_ORDER;
        LaneQuad path = lane_gather(&items[first].x, offsets),
                 rest = lane_gather(&items[first].radius, offsets);
        Lane dx = lane_abs(path.c), dy = lane_abs(path.d);
        rest.a += GRID_ROUNDING * ((lane_abs(path.a) + lane_abs(path.b)) + (dx + dy) + rest.a);
        lane_scatter(&items[first].radius, offsets, rest);
        Lane reach = rest.a * (float)(1 + NEIGHBOUR_MARGIN / 2) + lane_max(dx, dy) * 0.5F;
        LaneMask is_usual = ((LaneMask)rest.d == 0) & (reach < usual) & (reach >= usual / 6);
        furthest = lane_max(furthest, lane_select(is_usual, reach, furthest));
        for (uint32_t bits = ~lane_bits(is_usual) & bits_below(count - first); bits;
             bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            oddities[odd++] = (Oddity){first + lane, reach[lane]};
        }
    }
    for (int lane = 0; lane < LANE_WIDTH; lane++)
        *most = furthest[lane] > *most ? furthest[lane] : *most;
    return odd;
}

static void fill(Grid *grid, uint32_t first, uint32_t end) {
    const float *items = &grid->items->x;
    for (uint32_t slot = first; slot < end; slot += LANE_WIDTH) {
        uint32_t offsets[LANE_WIDTH];
        for (int i = 0; i < LANE_WIDTH; i++) offsets[i] = grid->body[slot + i] * ITEM_FLOATS;
        LaneQuad path = lane_gather(items, offsets), rest = lane_gather(items + 4, offsets);
        lane_store(grid->x + slot, path.a);
        lane_store(grid->y + slot, path.b);
        lane_store(grid->dx + slot, path.c);
        lane_store(grid->dy + slot, path.d);
        lane_store(grid->radius + slot, rest.a);
        memcpy(grid->cell + slot, &rest.b, sizeof rest.b);
    }
}

static uint32_t next_outside(const Grid *grid, uint32_t slot, uint32_t end) {
    for (; slot < end && grid->clear.half_width > 0; slot += LANE_WIDTH) {
        Lane reach = lane_load(grid->radius + slot) +
                     (lane_abs(lane_load(grid->dx + slot)) + lane_abs(lane_load(grid->dy + slot)));
        uint32_t bits = lane_bits((lane_abs(lane_load(grid->x + slot) - grid->clear.x) + reach >=
                                   grid->clear.half_width) |
                                  (lane_abs(lane_load(grid->y + slot) - grid->clear.y) + reach >=
                                   grid->clear.half_height));
        if (bits) return slot + (uint32_t)__builtin_ctz(bits);
    }
    return slot;
}

LANE_INLINE Seeker seeker_at(const Grid *grid, uint32_t slot, float scale, float from) {
    return (Seeker){lane_of(grid->x[slot]),  lane_of(grid->y[slot]),      lane_of(grid->dx[slot]),
                    lane_of(grid->dy[slot]), lane_of(grid->radius[slot]), lane_of(scale),
                    lane_of(from - 0.5F)};
}

// Which of a lane of slots come within reach, at their nearest.
LANE_INLINE LaneMask meets(const Grid *grid, const Seeker *seeker, uint32_t slot) {
    Lane x = lane_load(grid->x + slot) - seeker->x, y = lane_load(grid->y + slot) - seeker->y;
    Lane dx = seeker->dx - lane_load(grid->dx + slot), dy = seeker->dy - lane_load(grid->dy + slot);
    Lane time = (x * dx + y * dy) / (dx * dx + dy * dy);
    time = lane_min(lane_max(time, seeker->from), lane_of(0.5F));
    x -= dx * time;
    y -= dy * time;
    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;
    return x * x + y * y < reach * reach;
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
            lane_bits(meets_others(grid, seeker, wanted, slot)) & bits_below(end - slot);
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

// The left, top, right and bottom of a box, or the cells that they lie in.
typedef float Sides __attribute__((vector_size(4 * sizeof(float))));
typedef double WideSides __attribute__((vector_size(4 * sizeof(double))));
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

// False for a box too far out to count in cells.
LANE_INLINE bool block_of(const GridLevel *level, Sides sides, float reach, Block *block) {
    sides += reach * (Sides){-1, -1, 1, 1};
    CellSides near = (Sides)((CellSides)sides & INT32_MAX) < level->furthest;
    uint64_t halves[2];
    memcpy(halves, &near, sizeof halves);
    if ((halves[0] & halves[1]) != UINT64_MAX) return false;
    CellSides cells = __builtin_convertvector(
        __builtin_convertvector(sides, WideSides) * level->inverse_side + GRID_BIAS, CellSides);
    *block = (Block){grid_cell(level, (uint32_t)cells[0], (uint32_t)cells[1]),
                     (uint32_t)(cells[2] - cells[0] + 1), (uint32_t)(cells[3] - cells[1] + 1)};
    return true;
}

LANE_INLINE uint64_t block_span(const GridLevel *level, Block block) {
    return (uint64_t)(block.rows - 1) * level->width + block.columns;
}

static void scan_block(Finder *finder, Pair wanted, float from, const GridLevel *level,
                       Block block) {
    Seeker seeker =
        seeker_at(finder->grid, finder->grid->items[wanted.a].slot, finder->scale, from);
    if (block.rows == 0 || block_span(level, block) > level->mask) {
        scan_counted(finder, &seeker, wanted, level->first, level->first + level->count);
    } else if (block.columns >= level->width) {
        scan_cells(finder, &seeker, wanted, level, block.cell, (uint32_t)block_span(level, block));
    } else {
        for (uint32_t row = 0; row < block.rows; row++)
            scan_cells(finder, &seeker, wanted, level,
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
                  bits_below(rows->counts[row]))
                 << row * LANE_WIDTH;
    return found;
}

static void scan_rest(Finder *finder, Pair wanted, float from, const Rows *rows) {
    Seeker seeker =
        seeker_at(finder->grid, finder->grid->items[wanted.a].slot, finder->scale, from);
    for (uint32_t row = 0; row < 3; row++)
        if (rows->counts[row] > LANE_WIDTH)
            scan_slots(finder, &seeker, wanted, rows->firsts[row] + LANE_WIDTH,
                       rows->firsts[row] + rows->counts[row]);
}

// Lists what test_rows has found, and whatever is past the first lanes.
LANE_INLINE void finish_rows(Finder *finder, Pair wanted, float from, const Rows *rows,
                             uint32_t found) {
    const uint32_t *counts = rows->counts;
    finder->work += counts[0] + counts[1] + counts[2];
    for (; found; found &= found - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(found);
        *SCRATCH_PUSH(finder->scratch, finder->pairs) =
            (Pair){wanted.a, finder->grid->body[rows->firsts[bit / LANE_WIDTH] + bit % LANE_WIDTH]};
    }
    if ((counts[0] > LANE_WIDTH) | (counts[1] > LANE_WIDTH) | (counts[2] > LANE_WIDTH))
        scan_rest(finder, wanted, from, rows);
}

// No rows, if the cells cannot be counted.
LANE_INLINE Block block_in_level(const Finder *finder, uint32_t number, Sides sides) {
    const GridLevel *level = &finder->grid->levels[number];
    Block block = {0};
    if (level->mask != 0) block_of(level, sides, finder->reach[number], &block);
    return block;
}

// Of a block in the first level.
LANE_INLINE bool is_out_of_reach(const Finder *finder, Block block) {
    if (!finder->end_slot) return false;
    const Grid *grid = finder->grid;
    uint64_t after = block.cell + block_span(grid->levels, block);
    return block.rows == 0 || after > grid->levels->mask ||
           grid->starts[block.cell] < finder->first_slot ||
           grid->starts[after] + KERNEL_BATCH > finder->end_slot;
}

// Searches the levels from `first` to `end`.
static bool search_levels(Finder *finder, Pair wanted, float from, uint32_t first, uint32_t end) {
    const Grid *grid = finder->grid;
    const GridItem *item = &grid->items[wanted.a];
    Sides sides = path_sides(grid, item->slot, finder->scale, from);
    int group = grid->levels[item->level].group;
    for (uint32_t number = first; number < end; number++) {
        const GridLevel *level = &grid->levels[number];
        if (!grid_groups_meet(group, level->group)) continue;
        Block block = block_in_level(finder, number, sides);
        if (number == 0 && is_out_of_reach(finder, block)) return false;
        Rows rows;
        if (rows_of(grid, level, block, &rows)) {
            Seeker seeker = seeker_at(grid, item->slot, finder->scale, from);
            finish_rows(finder, wanted, from, &rows, test_rows(grid, &seeker, wanted, &rows));
        } else {
            scan_block(finder, wanted, from, level, block);
        }
    }
    return true;
}

static bool search(Finder *finder, uint32_t body, uint32_t skip, float from) {
    finder->pairs.count = 0;
    return search_levels(finder, (Pair){body, skip}, from, 0, finder->grid->level_count);
}

// Past the first level, cells are mostly wide or empty, so one block serves two bodies that touch.
static void search_rest_for_both(Finder *finder, Pair pair, float from, Sides around) {
    const Grid *grid = finder->grid;
    Pair swapped = {pair.b, pair.a};
    Seeker a = seeker_at(grid, grid->items[pair.a].slot, finder->scale, from),
           b = seeker_at(grid, grid->items[pair.b].slot, finder->scale, from);
    for (uint32_t number = 1; number < grid->level_count; number++) {
        const GridLevel *level = &grid->levels[number];
        if (!grid_groups_meet(GROUP_PLAIN, level->group)) continue;
        Rows rows;
        if (!rows_of(grid, level, block_in_level(finder, number, around), &rows)) {
            search_levels(finder, pair, from, number, number + 1);
            search_levels(finder, swapped, from, number, number + 1);
            continue;
        }
        uint32_t found_a = 0, found_b = 0;
#pragma GCC unroll 3
        for (uint32_t row = 0; row < 3; row++) {
            if (row > 0 && rows.counts[2] == 0 && (row == 2 || level->count <= KERNEL_BATCH)) break;
            uint32_t slot = rows.firsts[row], filled = bits_below(rows.counts[row]);
            found_a |= (lane_bits(meets_others(grid, &a, pair, slot)) & filled) << row * LANE_WIDTH;
            found_b |= (lane_bits(meets_others(grid, &b, pair, slot)) & filled) << row * LANE_WIDTH;
        }
        finish_rows(finder, pair, from, &rows, found_a);
        finish_rows(finder, swapped, from, &rows, found_b);
    }
}

// A search mostly waits for its own results, so two take little longer than one.
static bool search_both(Finder *finder, Pair pair, float from) {
    const Grid *grid = finder->grid;
    const GridItem *a = &grid->items[pair.a], *b = &grid->items[pair.b];
    if ((a->level | b->level) != 0 || grid->levels->group != GROUP_PLAIN) return false;
    Sides sides_a = path_sides(grid, a->slot, finder->scale, from),
          sides_b = path_sides(grid, b->slot, finder->scale, from);
    Block block_a = block_in_level(finder, 0, sides_a),
          block_b = block_in_level(finder, 0, sides_b);
    if (is_out_of_reach(finder, block_a) || is_out_of_reach(finder, block_b)) return false;
    finder->pairs.count = 0;
    Pair swapped = {pair.b, pair.a};
    Rows rows_a, rows_b;
    if (rows_of(grid, grid->levels, block_a, &rows_a) &&
        rows_of(grid, grid->levels, block_b, &rows_b)) {
        Seeker seeker = seeker_at(grid, a->slot, finder->scale, from);
        uint32_t found_a = test_rows(grid, &seeker, pair, &rows_a);
        seeker = seeker_at(grid, b->slot, finder->scale, from);
        uint32_t found_b = test_rows(grid, &seeker, pair, &rows_b);
        finish_rows(finder, pair, from, &rows_a, found_a);
        finish_rows(finder, swapped, from, &rows_b, found_b);
    } else {
        search_levels(finder, pair, from, 0, 1);
        search_levels(finder, swapped, from, 0, 1);
    }
    if (grid->level_count > 1) {
        CellSides takes_a = (sides_a < sides_b) ^ (CellSides) { 0, 0, -1, -1 };
        search_rest_for_both(
            finder, pair, from,
            (Sides)(((CellSides)sides_a & takes_a) | ((CellSides)sides_b & ~takes_a)));
    }
    return true;
}

// Against the rest of a slot's cell, the cell after it, and the three below.
static void join_slot_slowly(Finder *finder, const GridLevel *level, uint32_t slot) {
    const Grid *grid = finder->grid;
    Seeker seeker = seeker_at(grid, slot, finder->scale, 0);
    Pair wanted = {grid->body[slot], grid->body[slot]};
    scan_counted(finder, &seeker, wanted, slot + 1, grid->starts[grid->cell[slot] + 1]);
    if (level->mask == 0) return;
    uint32_t cell = grid->cell[slot] - level->first_cell;
    scan_cells(finder, &seeker, wanted, level, (cell + 1) & level->mask, 1);
    scan_cells(finder, &seeker, wanted, level, (cell + level->width - 1) & level->mask, 3);
}

// As `meets` for a whole step, without a division. It finds a little more, and much more for a
// seeker that is fast: the square of the distance is never below d.d - |d.motion|.
LANE_INLINE LaneMask may_meet(const Grid *grid, const Seeker *seeker, uint32_t slot) {
    Lane x = lane_load(grid->x + slot) - seeker->x, y = lane_load(grid->y + slot) - seeker->y;
    Lane dx = seeker->dx - lane_load(grid->dx + slot), dy = seeker->dy - lane_load(grid->dy + slot);
    Lane reach = (lane_load(grid->radius + slot) + seeker->radius) * seeker->scale;
    return x * x + y * y < reach * reach + lane_abs(x * dx + y * dy) * (1 + GRID_ROUNDING);
}

// Up to KERNEL_BATCH slots.
LANE_INLINE uint32_t meeting_bits(const Grid *grid, const Seeker *seeker, uint32_t slot,
                                  uint32_t count) {
    uint32_t bits = lane_bits(may_meet(grid, seeker, slot));
    if ((int)LANE_WIDTH < KERNEL_BATCH && count > LANE_WIDTH)
        bits |= lane_bits(may_meet(grid, seeker, slot + LANE_WIDTH)) << LANE_WIDTH;
    return bits & ((1U << count) - 1);
}

// `found` has a batch of bits for a slot's row, and two for the row below. Each round takes one bit
// from every slot that has any left, so no branch depends on how many a slot has.
static void list_pairs(Finder *finder, uint32_t width, uint32_t first, uint32_t *found,
                       uint32_t slots) {
    const uint32_t *body = finder->grid->body, *cell = finder->grid->cell,
                   *starts = finder->grid->starts;
    uint32_t places[JOIN_SLOTS + 1], count = 0;
    for (uint32_t place = 0; place < slots; place++) {
        places[count] = place;
        count += found[place] != 0;
    }
    for (uint32_t left = 0; count > 0; count = left, left = 0) {
        SCRATCH_RESERVE(finder->scratch, finder->pairs, finder->pairs.count + count);
        Pair *pairs = finder->pairs.items + finder->pairs.count;
        finder->pairs.count += count;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = places[i], slot = first + place, bits = found[place];
            uint32_t bit = (uint32_t)__builtin_ctz(bits);
            uint32_t rows[2] = {slot + 1, starts[cell[slot] + width - 1] - KERNEL_BATCH};
            pairs[i] = (Pair){body[slot], body[rows[bit >= KERNEL_BATCH] + bit]};
            places[left] = place;
            left += (found[place] = bits & (bits - 1)) != 0;
        }
    }
}

// Most slots have one batch of neighbours in each of two rows, and take no branch on what is found.
static uint32_t join_level(Finder *finder, const GridLevel *level, uint32_t slot, uint32_t end) {
    const Grid grid = *finder->grid;
    uint32_t found[JOIN_SLOTS], first = slot;
    uint32_t width = level->width, end_cell = level->first_cell + level->mask + 1;
    float scale = finder->scale;
    for (; slot < end; slot++) {
        uint32_t cell = grid.cell[slot];
        if (cell + width + 2 <= end_cell) {
            uint32_t beside = grid.starts[cell + 2] - slot - 1;
            uint32_t below = grid.starts[cell + width - 1];
            uint32_t under = grid.starts[cell + width + 2] - below;
            if (beside <= KERNEL_BATCH && under <= 2 * KERNEL_BATCH) {
                Seeker seeker = seeker_at(&grid, slot, scale, 0);
                found[slot - first] =
                    meeting_bits(&grid, &seeker, slot + 1, beside) |
                    meeting_bits(&grid, &seeker, below, under < KERNEL_BATCH ? under : KERNEL_BATCH)
                        << KERNEL_BATCH;
                if (under > KERNEL_BATCH)
                    found[slot - first] |=
                        meeting_bits(&grid, &seeker, below + KERNEL_BATCH, under - KERNEL_BATCH)
                        << 2 * KERNEL_BATCH;
                continue;
            }
        }
        if (finder->pairs.count > JOIN_PAIRS) break;
        found[slot - first] = 0;
        join_slot_slowly(finder, level, slot);
    }
    list_pairs(finder, width, first, found, slot - first);
    return slot;
}

// Of two levels, the one with fewer bodies searches the other.
static uint32_t join(Finder *finder, uint32_t first, uint32_t end) {
    const Grid *grid = finder->grid;
    uint32_t number = grid->items[grid->body[first]].level;
    const GridLevel *level = &grid->levels[number];
    uint32_t most = number == 0 ? JOIN_SLOTS : KERNEL_BATCH;
    if (end > level->first + level->count) end = level->first + level->count;
    if (end > first + most) end = first + most;
    finder->pairs.count = 0;
    if (grid_groups_meet(level->group, level->group)) end = join_level(finder, level, first, end);
    for (uint32_t slot = first; number > 0 && slot < end; slot++)
        search_levels(finder, (Pair){grid->body[slot], grid->body[slot]}, 0, 0, number);
    return end;
}
