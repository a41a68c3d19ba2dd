// The kernels that search the grid for what one path meets. Only the broad phase's other kernel
// headers include this.
#pragma once

#include "physics/broadphase/grid_scan.h"
#include "physics/broadphase/kernels.h"

// Scans the levels before `end`, as scan_level does one.
static bool search_levels(Finder *finder, Pair self, float from, uint32_t end) {
    const Grid *grid = finder->grid;
    uint32_t slot = grid->slots[self.a];
    Seeker seeker = seeker_at(grid, slot, finder->scale, from);
    QuadBox box = quad_box_of_slot(grid, slot, finder->scale, from);
    int group = grid_group_of(grid, self.a);

    for (uint32_t number = 0; number < end; number++) {
        if (!grid_groups_meet(group, grid->levels[number].group)) continue;
        if (!scan_level(finder, &seeker, box, self, number)) return false;
    }
    return true;
}

static bool search(Finder *finder, uint32_t body, uint32_t skip, float from) {
    finder->pairs.count = 0;
    return search_levels(finder, (Pair){body, skip}, from, finder->grid->level_count);
}

static uint32_t next_outside(const Grid *grid, uint32_t first, uint32_t end) {
    uint32_t slot = first;
    for (; slot < end && grid->clear.half_width > 0; slot += LANE_WIDTH) {
        LaneChord chord = chord_of_slots(grid, slot);
        uint32_t bits = chord_outside_bits(grid, chord, lane_load(grid->radius + slot));
        if (bits) return slot + lowest_bit(bits);
    }
    return slot;
}
