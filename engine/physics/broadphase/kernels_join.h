// The kernel that finds each pair in the grid once. Only kernels*.c include this.
#pragma once

#include "physics/broadphase/kernels_grid.h"

enum { JOIN_SLOTS = 256, JOIN_PAIRS = 4096 }; // one call stops at about either
// How many slots the quick way tests, in a slot's own row and in the one below.
enum { USUALLY_BESIDE = 5, MOST_BESIDE = KERNEL_BATCH, MOST_BELOW = 2 * KERNEL_BATCH };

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

// The quick way's work on up to JOIN_SLOTS slots, by place among them.
typedef struct Joining {
    uint32_t first, count;
    uint32_t below[JOIN_SLOTS]; // the first neighbour in the row below
    // The slots to test, and then those met: MOST_BESIDE bits from the next slot, then those below.
    uint32_t found[JOIN_SLOTS];
    uint64_t slow[JOIN_SLOTS / 64];
} Joining;

// Leaves to the slow way a slot whose neighbours are too many, or wrap around.
static void find_neighbours(const Grid *grid, const GridLevel *level, Joining *joining) {
    uint32_t width = level->width;
    int32_t last = (int32_t)(level->first_cell + level->mask) - (int32_t)width - 1;
    for (uint32_t place = 0; place < joining->count; place += LANE_WIDTH) {
        LaneCount places = lane_places() + place;
        LaneCount cell = lane_load_counts(grid->cell + joining->first + place);
        LaneMask listed = (LaneMask)places < (int32_t)joining->count;
        LaneMask quick = listed & ((LaneMask)cell <= last);
        uint32_t cells[LANE_WIDTH];
        lane_store_counts(cells, (cell + width - 1) & (LaneCount)quick);
        Starts below = starts_from(grid->starts, cells);
        LaneCount under = below.of[3] - below.of[0];
        LaneCount beyond = lane_load_counts(grid->cell + joining->first + place + MOST_BESIDE + 1);
        quick &= ((LaneMask)beyond > (LaneMask)cell + 1) & ((LaneMask)under <= MOST_BELOW);
        lane_store_counts(joining->below + place, below.of[0]);
        lane_store_counts(joining->found + place,
                          ((1U << MOST_BESIDE << (under & (LaneCount)quick)) - 1) &
                              (LaneCount)quick);
        joining->slow[place / 64] |= (uint64_t)lane_bits(listed & ~quick) << place % 64;
    }
}

// A lane of slots at a time, against the next, the one after, and so on.
static void test_beside(const Grid *shared, float scale, Joining *joining) {
    const Grid grid = *shared;
    for (size_t place = 0, count = joining->count; place < count; place += LANE_WIDTH) {
        size_t slot = joining->first + place;
        Seeker seeker = {lane_load(grid.x + slot),      lane_load(grid.y + slot),
                         lane_load(grid.dx + slot),     lane_load(grid.dy + slot),
                         lane_load(grid.radius + slot), lane_of(scale)};
        LaneCount found = lane_load_counts(joining->found + place), met = {0}, bit = met + 1;
        LaneMask after = (LaneMask)lane_load_counts(grid.cell + slot) + 2;
#pragma GCC unroll 1
        for (size_t next = slot + 1; next <= slot + MOST_BESIDE; next++, bit += bit) {
            LaneMask beside = (LaneMask)lane_load_counts(grid.cell + next) < after;
            if (next > slot + USUALLY_BESIDE && lane_bits(beside) == 0) break;
            met |= (LaneCount)(may_meet(&grid, &seeker, next) & beside) & bit;
        }
        lane_store_counts(joining->found + place, found & (met | UINT32_MAX << MOST_BESIDE));
    }
}

static void test_below(const Grid *shared, float scale, Joining *joining) {
    const Grid grid = *shared;
    size_t first = joining->first;
    for (size_t place = 0, count = joining->count; place < count; place++) {
        Seeker seeker = seeker_at(&grid, first + place, scale, 0);
        uint32_t found = joining->found[place], below = joining->below[place];
        uint32_t met = lane_bits(may_meet(&grid, &seeker, below));
        for (uint32_t done = LANE_WIDTH; __builtin_expect(found >> (MOST_BESIDE + done) != 0, 0);
             done += LANE_WIDTH)
            met |= lane_bits(may_meet(&grid, &seeker, below + done)) << done;
        joining->found[place] = found & (met << MOST_BESIDE | ((1U << MOST_BESIDE) - 1));
    }
}

// Each round takes one bit from every slot that has any left, so no branch depends on how many a
// slot has.
static void list_pairs(Finder *finder, Joining *joining) {
    const uint32_t *body = finder->grid->body;
    uint32_t places[JOIN_SLOTS + 1], *found = joining->found, first = joining->first;
    size_t count = 0;
    for (uint32_t place = 0; place < joining->count;) {
        uint64_t bits = 0;
        uint32_t start = place;
        for (; place < joining->count && place < start + 64; place += LANE_WIDTH)
            bits |= (uint64_t)lane_bits(lane_load_counts(found + place) != 0) << (place - start);
        for (; bits; bits &= bits - 1) places[count++] = start + (uint32_t)__builtin_ctzll(bits);
    }
    for (size_t left = 0; count > 0; count = left, left = 0) {
        SCRATCH_RESERVE(finder->scratch, finder->pairs, finder->pairs.count + count);
        Pair *pairs = finder->pairs.items + finder->pairs.count;
        finder->pairs.count += count;
        for (size_t i = 0; i < count; i++) {
            uint32_t place = places[i], slot = first + place, bits = found[place];
            uint32_t bit = (uint32_t)__builtin_ctz(bits), beside = -(uint32_t)(bit < MOST_BESIDE);
            uint32_t row =
                ((slot + 1) & beside) | ((joining->below[place] - MOST_BESIDE) & ~beside);
            pairs[i] = (Pair){body[slot], body[row + bit]};
            places[left] = place;
            left += (found[place] = bits & (bits - 1)) != 0;
        }
    }
}

// Returns the slot that it stopped at.
static uint32_t join_level(Finder *finder, const GridLevel *level, uint32_t first, uint32_t end) {
    Joining joining;
    joining.first = first;
    joining.count = end - first;
    memset(joining.slow, 0, sizeof joining.slow);
    find_neighbours(finder->grid, level, &joining);
    for (uint32_t word = 0; word < COUNT_OF(joining.slow); word++) {
        for (uint64_t bits = joining.slow[word]; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + (uint32_t)__builtin_ctzll(bits);
            if (finder->pairs.count <= JOIN_PAIRS)
                join_slot_slowly(finder, level, first + place);
            else if (place < joining.count)
                joining.count = place;
        }
    }
    for (uint32_t place = joining.count; place % KERNEL_BATCH; place++) joining.found[place] = 0;
    test_beside(finder->grid, finder->scale, &joining);
    test_below(finder->grid, finder->scale, &joining);
    list_pairs(finder, &joining);
    return first + joining.count;
}

// Of two levels, the one with fewer bodies searches the other.
static uint32_t join(Finder *finder, uint32_t first, uint32_t end) {
    const Grid *grid = finder->grid;
    uint32_t number = grid->level_numbers[grid->body[first]];
    const GridLevel *level = &grid->levels[number];
    uint32_t most = number == 0 ? JOIN_SLOTS : KERNEL_BATCH;
    if (end > level->first + level->count) end = level->first + level->count;
    if (end > first + most) end = first + most;
    finder->pairs.count = 0;
    if (grid_groups_meet(level->group, level->group)) end = join_level(finder, level, first, end);
    for (uint32_t slot = first; number > 0 && slot < end; slot++)
        search_levels(finder, (Pair){grid->body[slot], grid->body[slot]}, 0, number);
    return end;
}
