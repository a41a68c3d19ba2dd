// Tests one path against the slots of a level, and adds what it meets to Finder.pairs. For the
// kernels of the broad phase and of the sweep.
//
// Throughout, `self.a` is the seeker's body, and `self.b` another to leave out.
#pragma once

#include "physics/broadphase/grid_lanes.h"

// The bits of the slots from `slot` that are met, among the first `count` of a lane.
LANE_INLINE uint32_t scan_lane(const Grid *grid, const Seeker *seeker, Pair self, uint32_t slot,
                               uint32_t count) {
    LaneCount bodies = lane_load_counts(grid->body + slot);
    LaneMask met = seeker_meets(grid, seeker, slot) & (bodies != self.a) & (bodies != self.b);
    return lane_bits(met) & lane_bits_below(count);
}

LANE_INLINE void add_found(Finder *finder, Pair self, uint32_t slot) {
    *SCRATCH_PUSH(finder->scratch, finder->pairs) = (Pair){self.a, finder->grid->body[slot]};
}

// Leaves Finder.work to the caller.
LANE_INLINE void scan_lanes(Finder *finder, const Seeker *seeker, Pair self, uint32_t slot,
                            uint32_t end) {
    const Grid *grid = finder->grid;
    do {
        for (uint32_t bits = scan_lane(grid, seeker, self, slot, end - slot); bits;
             bits &= bits - 1)
            add_found(finder, self, slot + lowest_bit(bits));
        slot += LANE_WIDTH;
    } while (slot < end);
}

static void scan_slots(Finder *finder, const Seeker *seeker, Pair self, uint32_t slot,
                       uint32_t end) {
    finder->work += end - slot + KERNEL_BATCH;
    scan_lanes(finder, seeker, self, slot, end);
}

// A run of cells, which may wrap around the end of the level.
static void scan_cells(Finder *finder, const Seeker *seeker, Pair self, const GridLevel *level,
                       uint32_t cell, uint32_t count) {
    const uint32_t *starts = finder->grid->starts + level->first_cell;
    uint32_t cells = level->mask + 1;
    uint32_t end = cell + count;

    scan_slots(finder, seeker, self, starts[cell], starts[end < cells ? end : cells]);
    if (end > cells) scan_slots(finder, seeker, self, starts[0], starts[end - cells]);
}

// The rectangle of cells that a search covers.
typedef struct CellRect {
    uint32_t cell; // at the top left
    uint32_t columns, rows;
} CellRect;

// The cells that may hold a body which reaches into the box.
LANE_INLINE CellRect rect_around(const GridLevel *level, QuadBox box, float reach) {
    box = quad_box_grown(box, (QuadBox){reach, reach, reach, reach});
    LaneCount edges = coordinates_of(level, (Lane){box[LEFT], box[TOP], box[RIGHT], box[BOTTOM]});
    return (CellRect){
        .cell = grid_cell(level, edges[LEFT], edges[TOP]),
        .columns = edges[RIGHT] - edges[LEFT] + 1,
        .rows = edges[BOTTOM] - edges[TOP] + 1,
    };
}

// How many cells are numbered from its first to its last.
LANE_INLINE uint64_t rect_span(const GridLevel *level, CellRect rect) {
    return (uint64_t)(rect.rows - 1) * level->width + rect.columns;
}

// Takes care to scan no cell twice, where a large rectangle wraps around onto itself.
static void scan_rect(Finder *finder, const Seeker *seeker, Pair self, const GridLevel *level,
                      CellRect rect) {
    if (rect_span(level, rect) > level->mask) {
        scan_slots(finder, seeker, self, level->first, level->first + level->count);
    } else if (rect.columns >= level->width) {
        scan_cells(finder, seeker, self, level, rect.cell, (uint32_t)rect_span(level, rect));
    } else {
        for (uint32_t row = 0; row < rect.rows; row++) {
            uint32_t cell = (rect.cell + row * level->width) & level->mask;
            scan_cells(finder, seeker, self, level, cell, rect.columns);
        }
    }
}

// Most searches cover at most three rows of cells, which are three short runs of slots.
enum { SCAN_ROWS = 3 };

typedef struct SlotRows {
    uint32_t firsts[SCAN_ROWS], counts[SCAN_ROWS];
} SlotRows;

// A level of one cell has few enough slots to deal out a batch to each row.
LANE_INLINE void rows_of_one_cell(const GridLevel *level, SlotRows *rows) {
#pragma GCC unroll 3
    for (uint32_t row = 0; row < SCAN_ROWS; row++) {
        uint32_t before = row * KERNEL_BATCH < level->count ? row * KERNEL_BATCH : level->count;
        uint32_t left = level->count - before;
        rows->firsts[row] = level->first + before;
        rows->counts[row] = left < KERNEL_BATCH ? left : KERNEL_BATCH;
    }
}

// False for a rectangle that has more rows, or wraps around.
LANE_INLINE bool rows_of(const Grid *grid, const GridLevel *level, CellRect rect, SlotRows *rows) {
    if (level->mask == 0) {
        rows_of_one_cell(level, rows);
        return true;
    }
    if (rect.rows - 1 >= SCAN_ROWS || rect.columns >= level->width ||
        rect.cell + rect_span(level, rect) > level->mask)
        return false;

    // Multiplying by `used` makes a row past the last an empty copy of the first, with no branch.
    const uint32_t *starts = grid->starts + level->first_cell + rect.cell;
#pragma GCC unroll 3
    for (uint32_t row = 0; row < SCAN_ROWS; row++) {
        uint32_t used = row < rect.rows;
        uint32_t cell = row * level->width * used;
        rows->firsts[row] = starts[cell];
        rows->counts[row] = (starts[cell + rect.columns] - starts[cell]) * used;
    }
    return true;
}

static void scan_long_rows(Finder *finder, const Seeker *seeker, Pair self, const SlotRows *rows) {
    for (uint32_t row = 0; row < SCAN_ROWS; row++) {
        uint32_t first = rows->firsts[row];
        if (rows->counts[row] > LANE_WIDTH)
            scan_lanes(finder, seeker, self, first + LANE_WIDTH, first + rows->counts[row]);
    }
}

LANE_INLINE void scan_rows(Finder *finder, const Seeker *seeker, Pair self, const SlotRows *rows) {
    const uint32_t *counts = rows->counts;

    // The first lane of every row is tested before anything branches on a result.
    uint32_t found = 0;
#pragma GCC unroll 3
    for (uint32_t row = 0; row < SCAN_ROWS; row++) {
        uint32_t bits = scan_lane(finder->grid, seeker, self, rows->firsts[row], counts[row]);
        found |= bits << row * LANE_WIDTH;
    }
    finder->work += counts[0] + counts[1] + counts[2];

    for (; found; found &= found - 1) {
        uint32_t bit = lowest_bit(found);
        add_found(finder, self, rows->firsts[bit / LANE_WIDTH] + bit % LANE_WIDTH);
    }

    if ((counts[0] > LANE_WIDTH) | (counts[1] > LANE_WIDTH) | (counts[2] > LANE_WIDTH))
        scan_long_rows(finder, seeker, self, rows);
}

// Of a rectangle in the first level. A scan reads up to a batch past its last slot.
LANE_INLINE bool rect_leaves_finder(const Finder *finder, CellRect rect) {
    if (!finder->end_slot) return false;

    const Grid *grid = finder->grid;
    uint64_t after = rect.cell + rect_span(grid->levels, rect);
    return after > grid->levels->mask || grid->starts[rect.cell] < finder->first_slot ||
           grid->starts[after] + KERNEL_BATCH > finder->end_slot;
}

// `box` holds the seeker's path. False if the scan would read outside the finder's slots.
LANE_INLINE bool scan_level(Finder *finder, const Seeker *seeker, QuadBox box, Pair self,
                            uint32_t number) {
    const Grid *grid = finder->grid;
    const GridLevel *level = &grid->levels[number];
    CellRect rect = rect_around(level, box, finder->reach[number]);
    if (number == 0 && rect_leaves_finder(finder, rect)) return false;

    SlotRows rows;
    if (rows_of(grid, level, rect, &rows))
        scan_rows(finder, seeker, self, &rows);
    else
        scan_rect(finder, seeker, self, level, rect);
    return true;
}
