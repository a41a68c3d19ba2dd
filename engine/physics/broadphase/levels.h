// Chooses a grid's levels. Bodies are first counted in classes, by collision group and size; each
// class then gets a level, or shares one.
#pragma once

#include "physics/broadphase/grid.h"

// A body's class is its group times SIZE_CLASSES, plus its size class. Each size class reaches four
// times as far as the one before. The usual size is 0, and those below it are numbered last.
enum { SIZE_CLASSES = 16, SMALLER_CLASSES = 5, CLASS_COUNT = GROUP_COUNT * SIZE_CLASSES };
_Static_assert(CLASS_COUNT - GRID_MAX_LEVELS == 0, "each class can have a level");

// Of the bodies of one class.
typedef struct ClassTally {
    uint32_t count;
    float reach; // the furthest
} ClassTally;

static inline void tally_add(ClassTally *tally, ClassTally more) {
    tally->count += more.count;
    tally->reach = greater_float(tally->reach, more.reach);
}

// For a reach as a share of the usual: 0 from a quarter to one, 1 from one to four, and so on.
static inline uint32_t size_class_of(float share) {
    // A float's exponent field is floor(log2) + 127, so this is floor(log4) + 1.
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    int size = (int)((bits >> 23) + 1) / 2 - 63;

    if (size < -SMALLER_CLASSES) size = -SMALLER_CLASSES;
    if (size >= SIZE_CLASSES - SMALLER_CLASSES) size = SIZE_CLASSES - SMALLER_CLASSES - 1;
    return (uint32_t)(size + SIZE_CLASSES) % SIZE_CLASSES;
}

// Sets the grid's levels and its count of slots, writes each class's level to `level_of`, and
// returns the number of cells. It merges `tallies` in place. Most bodies lie within `extent`.
uint32_t levels_make(Grid *grid, Scratch *scratch, Vec2 extent, ClassTally *tallies,
                     uint32_t class_count, uint32_t *level_of);
