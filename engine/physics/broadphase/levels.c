// Merges the classes that have few bodies, and gives each level its cells.
#include "physics/broadphase/levels.h"

enum { FEW = 3 * KERNEL_BATCH }; // bodies, for which one cell is quickest
enum { FEWEST_CELLS = 256 };

// Cells are this much wider than they need be, so that most turned paths still span only three.
#define CELL_SLACK 1.08F

static bool has_few(const ClassTally *tally) {
    return tally->count > 0 && tally->count <= FEW;
}

// Each level costs every search something, so the size classes of a group that have only a few
// bodies between them share one. `hosts` tells which class each has been merged into.
static void merge_sparse_classes(ClassTally *tallies, uint32_t class_count, uint32_t *hosts) {
    uint32_t host = NO_INDEX;
    for (uint32_t i = 0; i < class_count; i++) {
        hosts[i] = i;
        if (i % SIZE_CLASSES == 0) host = NO_INDEX;
        if (!has_few(&tallies[i])) continue;

        if (host == NO_INDEX || tallies[host].count + tallies[i].count > FEW) {
            host = i;
        } else {
            tally_add(&tallies[host], tallies[i]);
            tallies[i].count = 0;
            hosts[i] = host;
        }
    }
}

// For the same reason, a few plain bodies join a small level below them that is nearly their size.
static void merge_into_smaller_classes(ClassTally *tallies, uint32_t *hosts) {
    for (uint32_t i = 2; i < SIZE_CLASSES - SMALLER_CLASSES; i++) {
        ClassTally *host = &tallies[i - 1];
        bool host_is_small = host->count > FEW && host->count <= 4 * FEW;
        if (!has_few(&tallies[i]) || !host_is_small || tallies[i].reach > 2 * host->reach) continue;

        tally_add(host, tallies[i]);
        tallies[i].count = 0;
        for (uint32_t guest = i; guest < SIZE_CLASSES; guest++)
            if (hosts[guest] == i) hosts[guest] = i - 1;
    }
}

// Lists the classes that have bodies, the fullest first, and returns how many they are.
static uint32_t sort_classes(const ClassTally *tallies, uint32_t class_count, uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < class_count; i++) {
        if (tallies[i].count == 0) continue;

        uint32_t place = count++;
        for (; place > 0 && tallies[order[place - 1]].count < tallies[i].count; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    return count;
}

static void lay_out_cells(GridLevel *level, Vec2 extent) {
    level->width = 1;
    if (level->count <= FEW) return;

    // A cell is twice the reach across, so only bodies in adjacent cells can meet.
    level->inverse_side = 0.5F / (CELL_SLACK * level->reach);
    double columns = extent.x * level->inverse_side + 4;
    double rows = extent.y * level->inverse_side + 4;

    // Enough to cover the extent, unless that is far more than there are bodies.
    uint32_t cells = FEWEST_CELLS;
    while (cells < columns * rows && cells < 2 * level->count) cells *= 2;
    level->mask = cells - 1;
    level->offset = cells / 2;

    // Five more than a multiple of eight, so that columns and diagonals spread over all the cells.
    double width = lesser(columns * sqrt(cells / (columns * rows)), cells / 8.0);
    level->width = ((uint32_t)width & ~7U) + 5;
}

uint32_t levels_make(Grid *grid, Scratch *scratch, Vec2 extent, ClassTally *tallies,
                     uint32_t class_count, uint32_t *level_of) {
    assert(class_count >= SIZE_CLASSES && class_count <= CLASS_COUNT);
    uint32_t hosts[CLASS_COUNT];
    merge_sparse_classes(tallies, class_count, hosts);
    merge_into_smaller_classes(tallies, hosts);

    uint32_t order[CLASS_COUNT];
    grid->level_count = sort_classes(tallies, class_count, order);
    grid->levels = SCRATCH_ARRAY(scratch, GridLevel, grid->level_count);

    uint32_t cell_count = 0;
    for (uint32_t number = 0; number < grid->level_count; number++) {
        const ClassTally *tally = &tallies[order[number]];
        GridLevel *level = &grid->levels[number];
        *level = (GridLevel){
            .first = grid->count,
            .count = tally->count,
            .first_cell = cell_count,
            .reach = tally->reach,
            .group = (int)order[number] / SIZE_CLASSES,
        };
        lay_out_cells(level, extent);

        level_of[order[number]] = number;
        cell_count += level->mask + 1;
        grid->count += tally->count;
    }

    for (uint32_t i = 0; i < class_count; i++) level_of[i] = level_of[hosts[i]];
    return cell_count;
}
