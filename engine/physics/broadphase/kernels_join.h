// The kernel that finds each pair in the grid once. Only kernels_table.h includes this.
//
// Within a level, a slot is tested against half of its neighbourhood, and the other half tests it:
//
//            [ own ][ next ]      "beside": the slots that follow it in these two cells
//     [     ][     ][      ]      "below": one run of slots in the next row
//
// Where both are short they fit in a word of candidate bits, and a few passes over many slots test
// them with hardly a branch. Any other slot is scanned by itself.
#pragma once

#include "physics/broadphase/kernels_search.h"

enum { JOIN_SLOTS = 256, JOIN_PAIRS = 4096 }; // one call stops at about either
enum { USUALLY_BESIDE = 5, MOST_BESIDE = KERNEL_BATCH, MOST_BELOW = 2 * KERNEL_BATCH };
enum { BESIDE_BITS = (1 << MOST_BESIDE) - 1 };

// The work on up to JOIN_SLOTS slots. The arrays go by place among them.
typedef struct JoinRun {
    uint32_t first, count;
    uint32_t below[JOIN_SLOTS]; // the first slot below
    // MOST_BESIDE bits for the slots beside, and then one for each below. Tests clear them.
    uint32_t candidates[JOIN_SLOTS];
    uint64_t singly[JOIN_SLOTS / 64]; // a bit for each that is scanned by itself
} JoinRun;

static void find_candidates(const Grid *grid, const GridLevel *level, JoinRun *run) {
    uint32_t width = level->width;
    int32_t last_unwrapped = (int32_t)(level->first_cell + level->mask) - (int32_t)width - 1;

    for (uint32_t place = 0; place < run->count; place += LANE_WIDTH) {
        const uint32_t *cells = grid->cell + run->first + place;
        LaneCount cell = lane_load_counts(cells);
        LaneMask in_run = (LaneMask)(lane_places() + place) < (int32_t)run->count;
        LaneMask fits = in_run & ((LaneMask)cell <= last_unwrapped);

        // A lane that does not fit reads cell 0, which always exists.
        uint32_t below_left[LANE_WIDTH];
        lane_store_counts(below_left, lane_keep_counts(fits, cell + width - 1));
        CellStarts below = cell_starts_from(grid->starts, below_left);
        LaneCount below_count = below.of[3] - below.of[0];

        // The slots beside are few enough if the one after them lies past the next cell.
        LaneCount cell_after = lane_load_counts(cells + MOST_BESIDE + 1);
        fits &= ((LaneMask)cell_after > (LaneMask)cell + 1) & ((LaneMask)below_count <= MOST_BELOW);

        LaneCount candidates = (1U << MOST_BESIDE << lane_keep_counts(fits, below_count)) - 1;
        lane_store_counts(run->below + place, below.of[0]);
        lane_store_counts(run->candidates + place, lane_keep_counts(fits, candidates));
        run->singly[place / 64] |= (uint64_t)lane_bits(in_run & ~fits) << place % 64;
    }
}

static void join_slot(Finder *finder, const GridLevel *level, uint32_t slot) {
    const Grid *grid = finder->grid;
    Seeker seeker = seeker_at(grid, slot, finder->scale, 0);
    Pair self = {grid->body[slot], grid->body[slot]};
    scan_slots(finder, &seeker, self, slot + 1, grid->starts[grid->cell[slot] + 1]);
    if (level->mask == 0) return;

    uint32_t cell = grid->cell[slot] - level->first_cell;
    scan_cells(finder, &seeker, self, level, (cell + 1) & level->mask, 1);
    scan_cells(finder, &seeker, self, level, (cell + level->width - 1) & level->mask, 3);
}

// These slots can have any number of pairs, so the run is cut short once it has found enough.
static void join_singly(Finder *finder, const GridLevel *level, JoinRun *run) {
    for (uint32_t word = 0; word < COUNT_OF(run->singly); word++) {
        for (uint64_t bits = run->singly[word]; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + lowest_bit(bits);
            if (finder->pairs.count > JOIN_PAIRS) {
                run->count = place;
                return;
            }
            join_slot(finder, level, run->first + place);
        }
    }
}

// A lane of slots at a time: each against the next slot, then the one after, and so on.
static void test_beside(const Grid *shared, float scale, JoinRun *run) {
    const Grid grid = *shared;
    size_t count = run->count;
    for (size_t place = 0; place < count; place += LANE_WIDTH) {
        size_t slot = run->first + place;
        Seeker seeker = {
            .chord = chord_of_slots(&grid, slot),
            .radius = lane_load(grid.radius + slot),
            .scale = lane_of(scale),
        };
        LaneMask end_cell = (LaneMask)lane_load_counts(grid.cell + slot) + 2;

        // The first few are tested whatever their cells, since that branch would be hard to guess.
        LaneCount met = {0};
        LaneCount bit = lane_count_of(1);
#pragma GCC unroll 1
        for (size_t next = slot + 1; next <= slot + MOST_BESIDE; next++) {
            LaneMask beside = (LaneMask)lane_load_counts(grid.cell + next) < end_cell;
            if (next > slot + USUALLY_BESIDE && lane_bits(beside) == 0) break;
            met |= lane_keep_counts(seeker_may_meet(&grid, &seeker, next) & beside, bit);
            bit += bit;
        }

        LaneCount candidates = lane_load_counts(run->candidates + place);
        lane_store_counts(run->candidates + place, candidates & (met | ~(uint32_t)BESIDE_BITS));
    }
}

// One slot at a time, against a lane of those below.
static void test_below(const Grid *shared, float scale, JoinRun *run) {
    const Grid grid = *shared;
    size_t first = run->first;
    size_t count = run->count;
    for (size_t place = 0; place < count; place++) {
        Seeker seeker = seeker_at(&grid, first + place, scale, 0);
        uint32_t candidates = run->candidates[place];
        uint32_t below = run->below[place];

        uint32_t met = lane_bits(seeker_may_meet(&grid, &seeker, below));
        for (uint32_t done = LANE_WIDTH; RARELY(candidates >> (MOST_BESIDE + done));
             done += LANE_WIDTH)
            met |= lane_bits(seeker_may_meet(&grid, &seeker, below + done)) << done;

        run->candidates[place] = candidates & (met << MOST_BESIDE | BESIDE_BITS);
    }
}

// Lists the places that have any candidates left, and returns how many they are.
LANE_INLINE size_t list_places(const JoinRun *run, uint32_t *places) {
    size_t count = 0;
    for (uint32_t start = 0; start < run->count; start += 64) {
        uint64_t bits = 0;
        for (uint32_t i = 0; i < 64 && start + i < run->count; i += LANE_WIDTH)
            bits |= (uint64_t)lane_bits(lane_load_counts(run->candidates + start + i) != 0) << i;

        for (; bits; bits &= bits - 1) places[count++] = start + lowest_bit(bits);
    }
    return count;
}

// Each round takes one bit from every slot that has any left, so no branch depends on how many a
// slot has.
static void list_pairs(Finder *finder, JoinRun *run) {
    const uint32_t *body = finder->grid->body;
    uint32_t first = run->first;
    uint32_t places[JOIN_SLOTS + 1];
    size_t count = list_places(run, places);

    while (count > 0) {
        SCRATCH_RESERVE(finder->scratch, finder->pairs, finder->pairs.count + count);
        Pair *pairs = finder->pairs.items + finder->pairs.count;
        finder->pairs.count += count;

        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t place = places[i];
            uint32_t slot = first + place;
            uint32_t bits = run->candidates[place];
            uint32_t bit = lowest_bit(bits);

            // The slot that bit 0 would stand for, chosen by a mask of all ones or none.
            uint32_t beside = -(uint32_t)(bit < MOST_BESIDE);
            uint32_t base = ((slot + 1) & beside) | ((run->below[place] - MOST_BESIDE) & ~beside);
            pairs[i] = (Pair){body[slot], body[base + bit]};

            // The place is written regardless, and counts only if it has bits left.
            bits &= bits - 1;
            run->candidates[place] = bits;
            places[left] = place;
            left += bits != 0;
        }
        count = left;
    }
}

// Returns the slot that it stopped at.
static uint32_t join_level(Finder *finder, const GridLevel *level, uint32_t first, uint32_t end) {
    if (level->mask == 0) {
        for (uint32_t slot = first; slot < end; slot++) join_slot(finder, level, slot);
        return end;
    }

    // The large arrays are left uninitialised, since find_candidates fills them.
    JoinRun run;
    run.first = first;
    run.count = end - first;
    memset(run.singly, 0, sizeof run.singly);
    find_candidates(finder->grid, level, &run);

    join_singly(finder, level, &run);
    for (uint32_t place = run.count; place % KERNEL_BATCH; place++) run.candidates[place] = 0;

    test_beside(finder->grid, finder->scale, &run);
    test_below(finder->grid, finder->scale, &run);
    list_pairs(finder, &run);
    return first + run.count;
}

static uint32_t join(Finder *finder, uint32_t first, uint32_t end) {
    const Grid *grid = finder->grid;
    uint32_t number = grid->level_numbers[grid->body[first]];
    const GridLevel *level = &grid->levels[number];
    finder->pairs.count = 0;

    // A large body may meet very many small ones, so later levels go a few slots at a time.
    uint32_t most = number == 0 ? JOIN_SLOTS : KERNEL_BATCH;
    if (end > level->first + level->count) end = level->first + level->count;
    if (end > first + most) end = first + most;
    if (grid_groups_meet(level->group, level->group)) end = join_level(finder, level, first, end);

    // Of two levels, the one with fewer bodies searches the other.
    for (uint32_t slot = first; number > 0 && slot < end; slot++)
        search_levels(finder, (Pair){grid->body[slot], grid->body[slot]}, 0, number);
    return end;
}
